import type {Project} from '../../config/project.js'
import {settingError} from '../../config/settings.js'
import type {Bundle, PluginModule} from '../../core/bundle.js'
import {UsageError} from '../../core/errors.js'
import {type Definition, definitionsIn} from './defined.js'
import {CLAUDE_ALIASES, isClaudeName} from './models.js'

export interface ProviderRow {
  name: string
  label: string
  wire: 'anthropic' | 'responses' | 'chat' | 'ollama'
  baseUrl: string
  urlVariable?: string
  /** The first that is set gives the key. */
  keyVariables: readonly string[]
  /** False for a provider that works without a key. */
  needsKey: boolean
  defaultModel: string
  /** Offered by /model. Any other name is sent as it is. */
  models: readonly string[]
  /** In tokens, for a model that we know nothing more about. It errs on the small side. */
  contextWindow: number
  /** Set on a plugin's provider. With `ownFormat`, its code makes the whole request, and `wire` is not used. */
  plugin?: {bundle: Bundle; module: PluginModule; ownFormat: boolean}
}

/** The `baseUrl` of a provider that has no server of its own. */
export const NO_SERVER = 'https://provider.invalid'

export const PROVIDERS: readonly ProviderRow[] = [
  {
    name: 'anthropic',
    label: 'Anthropic',
    wire: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    urlVariable: 'ANTHROPIC_BASE_URL',
    keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
    needsKey: true,
    defaultModel: 'claude-sonnet-5-6',
    models: ['claude-sonnet-5-6', 'claude-opus-5-6', 'claude-fable-5-2', 'claude-haiku-5-5'],
    contextWindow: 128_000,
  },
  {
    name: 'openai',
    label: 'OpenAI',
    wire: 'responses',
    baseUrl: 'https://api.openai.com/v1',
    urlVariable: 'OPENAI_BASE_URL',
    keyVariables: ['OPENAI_API_KEY'],
    needsKey: true,
    defaultModel: 'gpt-6.1-sol',
    models: ['gpt-6.1-sol', 'gpt-6.2-sol', 'gpt-6.3-astra', 'gpt-6.1-terra', 'gpt-6-luna'],
    contextWindow: 128_000,
  },
  {
    name: 'ollama',
    label: 'Ollama',
    wire: 'ollama',
    baseUrl: 'http://localhost:11434',
    urlVariable: 'OLLAMA_HOST',
    keyVariables: ['OLLAMA_API_KEY'],
    needsKey: false,
    defaultModel: 'qwen3-coder',
    models: ['qwen3-coder'],
    contextWindow: 65_536,
  },
  {
    name: 'deepseek',
    label: 'DeepSeek',
    wire: 'chat',
    baseUrl: 'https://api.deepseek.com',
    keyVariables: ['DEEPSEEK_API_KEY'],
    needsKey: true,
    defaultModel: 'deepseek-flash',
    models: ['deepseek-flash', 'deepseek-v4-pro'],
    contextWindow: 128_000,
  },
  {
    name: 'dashscope',
    label: 'DashScope',
    wire: 'chat',
    baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    keyVariables: ['DASHSCOPE_API_KEY'],
    needsKey: true,
    defaultModel: 'qwen3.8-max',
    models: ['qwen3.8-max', 'qwen3.8-flash'],
    contextWindow: 256_000,
  },
  {
    name: 'mistral',
    label: 'Mistral',
    wire: 'chat',
    baseUrl: 'https://api.mistral.ai/v1',
    keyVariables: ['MISTRAL_API_KEY'],
    needsKey: true,
    defaultModel: 'mistral-medium-latest',
    models: ['mistral-medium-latest', 'mistral-large-4'],
    contextWindow: 128_000,
  },
  {
    name: 'gemini',
    label: 'Gemini',
    wire: 'chat',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    needsKey: true,
    defaultModel: 'gemini-3.8-flash',
    models: ['gemini-3.8-flash', 'gemini-4-argon'],
    contextWindow: 1_000_000,
  },
  {
    name: 'volcengine',
    label: 'Volcengine',
    wire: 'chat',
    baseUrl: 'https://ark.cn-beijing.volces.com/api/v3',
    keyVariables: ['ARK_API_KEY', 'VOLCENGINE_API_KEY'],
    needsKey: true,
    defaultModel: 'doubao-seed-2-1-pro-260628',
    models: ['doubao-seed-2-1-pro-260628'],
    contextWindow: 224_000,
  },
]

/** Those that serve other makers' models. A first run does not offer them. */
const RESELLERS: readonly ProviderRow[] = [
  {
    name: 'azure',
    label: 'Azure OpenAI',
    wire: 'responses',
    baseUrl: NO_SERVER,
    urlVariable: 'AZURE_OPENAI_ENDPOINT',
    keyVariables: ['AZURE_OPENAI_API_KEY', 'AZURE_OPENAI_AD_TOKEN'],
    needsKey: true,
    defaultModel: 'gpt-6.1-sol',
    models: ['gpt-6.1-sol', 'gpt-6-luna'],
    contextWindow: 128_000,
  },
  {
    name: 'openrouter',
    label: 'OpenRouter',
    wire: 'chat',
    baseUrl: 'https://openrouter.ai/api/v1',
    urlVariable: 'OPENROUTER_BASE_URL',
    keyVariables: ['OPENROUTER_API_KEY'],
    needsKey: true,
    defaultModel: 'anthropic/claude-sonnet-5.6',
    models: ['anthropic/claude-sonnet-5.6', 'anthropic/claude-opus-5.6', 'openai/gpt-6.1-sol'],
    contextWindow: 128_000,
  },
]

const BUILT_IN = [...PROVIDERS, ...RESELLERS]

export const PROVIDER_NAMES: readonly string[] = BUILT_IN.map(({name}) => name)

/** Every variable that may hold a model provider's key. Commands that the agent runs get none of them. */
export const PROVIDER_KEY_VARIABLES: readonly string[] = [
  ...BUILT_IN.flatMap(({keyVariables}) => keyVariables),
  'ANTHROPIC_CUSTOM_HEADERS',
  'OPENAI_ADMIN_KEY',
  'OPENAI_CUSTOM_HEADERS',
]

type Source = Pick<Project, 'bundles' | 'settings'>

/** Whether Claude Code's model names, variables and thinking settings are meant for this provider. */
export const servesClaude = (row: ProviderRow): boolean => row.wire === 'anthropic' && isClaudeName(row.defaultModel)

function definedRow({name, layer, wire, keyVariable}: Definition): ProviderRow {
  if (PROVIDER_NAMES.includes(name))
    throw settingError(
      layer,
      ['llm', 'providers', name, 'wire'],
      `${name} is built in, so its "wire" cannot change. Give your provider another name.`,
    )
  return {
    name,
    label: name,
    wire,
    baseUrl: NO_SERVER,
    keyVariables: keyVariable ? [keyVariable] : [],
    needsKey: Boolean(keyVariable),
    defaultModel: (wire === 'anthropic' && CLAUDE_ALIASES.sonnet) || '',
    models: [],
    contextWindow: 128_000,
  }
}

/** Ours, then the policy's, the plugins' and the other settings'. The first of a name wins. */
export function providersOf(project?: Source): ProviderRow[] {
  const added = (project?.bundles ?? []).flatMap((bundle) =>
    (bundle.providers ?? []).map(
      ({name, module, models = [], ...declared}): ProviderRow => ({
        name,
        label: declared.label ?? name,
        wire: declared.wire ?? 'chat',
        baseUrl: declared.baseUrl ?? NO_SERVER,
        urlVariable: declared.urlVariable,
        keyVariables: declared.keyVariables ?? [],
        needsKey: declared.needsKey ?? false,
        defaultModel: declared.defaultModel ?? models[0] ?? name,
        models,
        contextWindow: declared.contextWindow ?? 128_000,
        plugin: {bundle, module, ownFormat: declared.wire === undefined},
      }),
    ),
  )
  const defined = definitionsIn(project?.settings.layers ?? [])
  const managed = defined.filter(({layer}) => layer.scope === 'managed')
  const rows = [...BUILT_IN, ...managed.map(definedRow), ...added, ...defined.map(definedRow)]
  return rows.filter((row) => rows.find(({name}) => name === row.name) === row)
}

/** `PROVIDER_KEY_VARIABLES`, and those of the providers that plugins and settings add. */
export function keyVariablesOf(project: Source): string[] {
  return [...new Set([...PROVIDER_KEY_VARIABLES, ...providersOf(project).flatMap(({keyVariables}) => keyVariables)])]
}

/** Without a project, only ours are found. */
export function findProvider(name: string, project?: Source): ProviderRow | undefined {
  return providersOf(project).find((row) => row.name === name.trim().toLowerCase())
}

export function unknownProvider(name: string, project?: Source): string {
  return `There is no provider "${name}". Choose one of ${providersOf(project)
    .map((row) => row.name)
    .join(', ')}.`
}

export function providerNamed(name: string, project?: Source): ProviderRow {
  const row = findProvider(name, project)
  if (!row) throw new UsageError(unknownProvider(name, project))
  return row
}
