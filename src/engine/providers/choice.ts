import type {Layer} from '../../config/layers.js'
import type {Project} from '../../config/project.js'
import {valueIn} from '../../config/settings.js'
import {UsageError} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import type {ModelOptions} from '../../core/run-options.js'
import {resolveTyped} from '../../platform/paths.js'
import {type AllowedModels, aliasVariable, allowedModels, checkModel, isAllowed} from './allowed-models.js'
import {CLAUDE_ALIASES, isClaudeName} from './models.js'
import {checkProvider} from './pins.js'
import {chooseProvider, defaultProvider} from './provider-choice.js'
import {CLAUDE_MODEL} from './settings.js'
import {findStored, type ProviderKey, type Stored, storedText, storedValue} from './stored.js'
import {type ProviderRow, providerNamed, servesClaude} from './table.js'

const MAX_FALLBACK_MODELS = 3

/** It holds no key, so it may be shown. */
export interface ModelChoice {
  provider: string
  model: string
  fallbackModels: string[]
  /** Used for a prompt that holds an image. */
  visionModel?: string
  /** The models that `sonnet`, `opus` and the like stand for. Empty unless the provider serves Claude. */
  aliases: Readonly<Record<string, string>>
  /** Whether nothing was configured, so that the provider is only the last resort. */
  unconfigured: boolean
  allowed?: AllowedModels
  /** What the user should know of how the provider was chosen. */
  notice?: string
  /** As given by --base-url. */
  baseUrl?: string
  /** The script that `--fake` plays in place of the provider. */
  fake?: string
  record?: string
}

function aliasesFor(row: ProviderRow, env: Env): ModelChoice['aliases'] {
  if (!servesClaude(row)) return {}
  const entries = Object.entries(CLAUDE_ALIASES).map(([alias, model]) => [alias, env[aliasVariable(alias)] || model])
  const aliases: Record<string, string> = Object.fromEntries(entries)
  const {sonnet = row.defaultModel, opus = sonnet} = aliases
  return {...aliases, default: sonnet, opusplan: sonnet, best: opus}
}

function expand(aliases: ModelChoice['aliases'], name: string): string {
  const bare = name.trim().replace(/\[1m\]$/i, '')
  return (Object.hasOwn(aliases, bare.toLowerCase()) && aliases[bare.toLowerCase()]) || bare
}

/** A model's name, and what gives it, unless that is a flag. */
interface Named {
  name: string
  source?: string
}

const named = (name: string | undefined, source?: string): Named | undefined =>
  name?.trim() ? {name, source} : undefined
const settingIn = (layer: Layer | undefined): string | undefined => layer && `the setting in ${layer.file}`

/** The higher of `llm.model` and Claude Code's `model`. */
function settingsModel({settings}: Project, row: ProviderRow, stored: Stored<'model'> | undefined): Named | undefined {
  for (const layer of settings.layers) {
    if (layer === stored?.layer) return named(storedText(stored), settingIn(layer))
    const name = valueIn(layer, CLAUDE_MODEL) ?? ''
    if (name.trim() !== '' && (servesClaude(row) || !isClaudeName(name.trim()))) return named(name, settingIn(layer))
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

/** The provider's own, unless the policy leaves that out. Then it is the first listed one that the provider may serve. */
function defaultModel(row: ProviderRow, aliases: ModelChoice['aliases'], allowed: AllowedModels | undefined): string {
  const own = aliases.default ?? row.defaultModel
  const listed = (allowed?.names ?? []).map((name) => expand(aliases, name))
  const candidates = [own, ...row.models, ...listed.filter((name) => servesClaude(row) || !isClaudeName(name))]
  const model = candidates.find((name) => name && isAllowed(allowed, name)) ?? own
  if (model) return model
  throw new UsageError(`The provider ${row.name} has no model. Pass --model, or set llm.providers.${row.name}.model.`)
}

/** Which provider and model the flags, the settings and the environment ask for. Makes no request. */
export function chooseModel(project: Project, options: ModelOptions): ModelChoice {
  const {env, settings, workspace, host} = project
  const fileAt = (typed?: string): string | undefined => typed && resolveTyped(typed, workspace.cwd, host.places.home)
  const files = {fake: fileAt(options.fake), record: fileAt(options.record)}
  if (options.fake === '' || options.record === '') throw new UsageError('--fake and --record take a file. Name one.')
  const flagged =
    options.provider && !(files.fake && options.provider === 'fake') && providerNamed(options.provider, project)
  if (flagged) checkProvider(project, flagged, '--provider')
  const allowed = allowedModels(settings)
  if (files.fake) {
    const model = options.model?.trim() || 'fake'
    const fallbackModels = fallbackList(options.fallbackModels ?? [], {})
    for (const name of [model, ...fallbackModels]) if (name !== 'fake') checkModel(allowed, name)
    return {provider: 'fake', model, fallbackModels, aliases: {}, allowed, unconfigured: false, ...files}
  }

  const {row, isNamed, notice} = flagged ? {row: flagged, isNamed: true, notice: undefined} : chooseProvider(project)
  const aliases = aliasesFor(row, env)
  const stored = <Key extends ProviderKey>(key: Key): Stored<Key> | undefined =>
    findStored(settings.layers, row, key, defaultProvider(project))
  const fromEnv = servesClaude(row) ? env.ANTHROPIC_MODEL : undefined
  const model =
    named(options.model) ?? named(fromEnv, 'ANTHROPIC_MODEL') ?? settingsModel(project, row, stored('model'))
  const storedFallbacks = options.fallbackModels?.length ? undefined : stored('fallbackModels')
  const fallbacks = [storedValue(storedFallbacks) ?? options.fallbackModels ?? []].flat()
  const visionModel = storedText(stored('visionModel'))
  return {
    provider: row.name,
    model: checkModel(allowed, expand(aliases, model?.name ?? defaultModel(row, aliases, allowed)), model?.source),
    fallbackModels: fallbackList(fallbacks, aliases).map((name) =>
      checkModel(allowed, name, settingIn(storedFallbacks?.layer)),
    ),
    visionModel:
      visionModel && checkModel(allowed, expand(aliases, visionModel), settingIn(stored('visionModel')?.layer)),
    aliases,
    allowed,
    notice,
    unconfigured: !isNamed && row.name === 'ollama' && !options.baseUrl && !model,
    baseUrl: options.baseUrl,
    ...files,
  }
}

/** The model for a name in frontmatter, such as `sonnet` or `inherit`, under this choice's provider and policy. */
export function modelNamed(choice: ModelChoice, name: string | undefined): string {
  const written = name?.trim() ?? ''
  if (['', 'inherit'].includes(written.toLowerCase())) return choice.model
  if (!choice.aliases.default && isClaudeName(written)) return choice.model
  return checkModel(choice.allowed, expand(choice.aliases, written))
}
