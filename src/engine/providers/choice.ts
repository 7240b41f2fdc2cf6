import type {Project} from '../../config/project.js'
import {settingError, valueIn} from '../../config/settings.js'
import {UsageError} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import type {ModelOptions} from '../../core/run-options.js'
import {resolveTyped} from '../../platform/paths.js'
import {CLAUDE_ALIASES, isClaudeName} from './models.js'
import {CLAUDE_MODEL, PER_PROVIDER} from './settings.js'
import {
  findOwnerless,
  findStored,
  type ProviderKey,
  type Stored,
  storedProvider,
  storedText,
  storedValue,
} from './stored.js'
import {type ProviderRow, providerNamed} from './table.js'

export const MAX_FALLBACK_MODELS = 3

/** It holds no key, so it may be shown. */
export interface ModelChoice {
  provider: string
  model: string
  fallbackModels: string[]
  /** Used for a prompt that holds an image. */
  visionModel?: string
  /** The models that `sonnet`, `opus` and the like stand for. Empty unless the provider is Anthropic. */
  aliases: Readonly<Record<string, string>>
  /** Whether nothing was configured, so that the provider is only the last resort. */
  unconfigured: boolean
  /** As given by --base-url. */
  baseUrl?: string
  /** The script that `--fake` plays in place of the provider. */
  fake?: string
  record?: string
}

function aliasesFor(row: ProviderRow, env: Env): ModelChoice['aliases'] {
  if (row.name !== 'anthropic') return {}
  const entries = Object.entries(CLAUDE_ALIASES).map(([alias, model]) => [
    alias,
    env[`ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`] || model,
  ])
  const aliases: Record<string, string> = Object.fromEntries(entries)
  const {sonnet = row.defaultModel, opus = sonnet} = aliases
  return {...aliases, default: sonnet, opusplan: sonnet, best: opus}
}

function expand(aliases: ModelChoice['aliases'], name: string): string {
  const bare = name.trim().replace(/\[1m\]$/i, '')
  return (Object.hasOwn(aliases, bare.toLowerCase()) && aliases[bare.toLowerCase()]) || bare
}

function defaultProvider({env}: Project): ProviderRow {
  const anthropic = providerNamed('anthropic')
  return anthropic.keyVariables.some((name) => env[name]?.trim()) ? anthropic : providerNamed('ollama')
}

/** To guess whose key or URL it is could send a key to the wrong server. */
function refuseOwnerless({settings}: Project): void {
  for (const key of ['apiKey', 'baseUrl'] as const) {
    const layer = findOwnerless(settings.layers, key)
    if (layer)
      throw settingError(
        layer,
        PER_PROVIDER[key],
        `"llm.${key}" does not say whose it is. Set "llm.provider" beside it.`,
      )
  }
}

/** The higher of `llm.model` and Claude Code's `model`. */
function settingsModel({settings}: Project, row: ProviderRow, stored: Stored<'model'> | undefined): string | undefined {
  for (const layer of settings.layers) {
    if (layer === stored?.layer) return storedText(stored)
    const name = valueIn(layer, CLAUDE_MODEL) ?? ''
    if (name.trim() !== '' && (row.name === 'anthropic' || !isClaudeName(name.trim()))) return name
  }
  return undefined
}

function fallbackList(lists: string[], aliases: ModelChoice['aliases']): string[] {
  const names = lists.flatMap((list) => list.split(/[,，]/)).map((name) => expand(aliases, name))
  const distinct = [...new Set(names.filter(Boolean))]
  if (distinct.length > MAX_FALLBACK_MODELS)
    throw new UsageError(`There are ${distinct.length} fallback models. Give at most ${MAX_FALLBACK_MODELS}.`)
  return distinct
}

/** Which provider and model the flags, the settings and the environment ask for. Makes no request. */
export function chooseModel(project: Project, options: ModelOptions): ModelChoice {
  const {env, settings, workspace, host} = project
  const fileAt = (typed?: string): string | undefined => typed && resolveTyped(typed, workspace.cwd, host.places.home)
  const files = {fake: fileAt(options.fake), record: fileAt(options.record)}
  if (options.fake === '' || options.record === '') throw new UsageError('--fake and --record take a file. Name one.')
  const flagged =
    options.provider && !(files.fake && options.provider === 'fake') && providerNamed(options.provider, project)
  if (files.fake) {
    const model = options.model?.trim() || 'fake'
    const fallbackModels = fallbackList(options.fallbackModels ?? [], {})
    return {provider: 'fake', model, fallbackModels, aliases: {}, unconfigured: false, ...files}
  }

  const named = flagged || storedProvider(project)
  if (!named) refuseOwnerless(project)
  const row = named ?? defaultProvider(project)
  const aliases = aliasesFor(row, env)
  const stored = <Key extends ProviderKey>(key: Key): Stored<Key> | undefined =>
    findStored(settings.layers, row, key, defaultProvider(project))
  const fromEnv = row.name === 'anthropic' ? env.ANTHROPIC_MODEL : undefined
  const model = options.model?.trim() || fromEnv?.trim() || settingsModel(project, row, stored('model'))
  const fallbacks = options.fallbackModels?.length
    ? options.fallbackModels
    : [storedValue(stored('fallbackModels')) ?? []].flat()
  const visionModel = storedText(stored('visionModel'))
  return {
    provider: row.name,
    model: expand(aliases, model ?? aliases.default ?? row.defaultModel),
    fallbackModels: fallbackList(fallbacks, aliases),
    visionModel: visionModel && expand(aliases, visionModel),
    aliases,
    unconfigured: !named && row.name === 'ollama' && !options.baseUrl && !model,
    baseUrl: options.baseUrl,
    ...files,
  }
}

/** The model for a name in frontmatter, such as `sonnet` or `inherit`, under this choice's provider. */
export function modelNamed(choice: ModelChoice, name: string | undefined): string {
  const written = name?.trim() ?? ''
  if (['', 'inherit'].includes(written.toLowerCase())) return choice.model
  return choice.provider !== 'anthropic' && isClaudeName(written) ? choice.model : expand(choice.aliases, written)
}
