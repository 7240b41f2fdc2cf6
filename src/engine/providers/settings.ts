import {EFFORTS} from '../../core/provider.js'
import {defineSetting, SWITCH, TEXT, TEXT_LIST} from '../../core/setting.js'

const section = 'Models'
const TOKENS = {
  section,
  schema: {type: 'integer', minimum: 1},
  expected: 'a whole number of tokens',
  defaultText: 'by model',
} as const

export const PROVIDER = defineSetting({
  key: 'llm.provider',
  section,
  schema: TEXT,
  binds: true,
  mistakenFor: ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'],
  defaultText: 'Anthropic if its key is set, else Ollama',
  description: 'The [provider](providers.md)',
})

/** The settings under `llm` that belong to one provider. */
export const PER_PROVIDER = {
  model: defineSetting({
    key: 'llm.model',
    section,
    schema: TEXT,
    defaultText: 'by provider',
    description: 'The model of `llm.provider`',
  }),
  apiKey: defineSetting({
    key: 'llm.apiKey',
    section,
    schema: TEXT,
    defaultText: "the provider's variable",
    description: 'The key of `llm.provider`',
  }),
  apiKeyHelper: defineSetting({
    key: 'llm.apiKeyHelper',
    section,
    schema: TEXT,
    description: 'A command that prints a [short-lived key](clouds.md#short-lived-keys) for `llm.provider`',
  }),
  baseUrl: defineSetting({
    key: 'llm.baseUrl',
    section,
    schema: TEXT,
    binds: true,
    mistakenFor: ['ANTHROPIC_BASE_URL', 'llm.url', 'llm.endpoint'],
    defaultText: "the provider's own",
    description: 'The server of `llm.provider`',
  }),
  visionModel: defineSetting({
    key: 'llm.visionModel',
    section,
    schema: TEXT,
    description: 'The model for prompts with an image',
  }),
  fallbackModels: defineSetting({
    key: 'llm.fallbackModels',
    section,
    schema: {anyOf: [TEXT_LIST, TEXT]},
    description: 'Up to three models to try when one is busy or unknown',
  }),
  contextWindow: defineSetting({...TOKENS, key: 'llm.contextWindow', description: 'Tokens in a request'}),
  maxOutputTokens: defineSetting({...TOKENS, key: 'llm.maxOutputTokens', description: 'Tokens in a reply'}),
}

/** The further keys of an entry in `llm.providers`. They stay there when `llm.provider` changes. */
export const DEFINITION = {
  wire: defineSetting({
    key: 'wire',
    section,
    schema: {enum: ['anthropic', 'responses', 'chat', 'ollama']},
    description: 'The format of its requests',
  }),
  keyVariable: defineSetting({key: 'keyVariable', section, schema: TEXT, description: 'The variable with its key'}),
  headers: defineSetting({
    key: 'headers',
    section,
    schema: {type: 'object', additionalProperties: TEXT},
    expected: 'an object such as {"X-Team": "search"}',
    description: 'Headers for each request',
  }),
}

export const OTHER_PROVIDERS = defineSetting({
  key: 'llm.providers',
  section,
  schema: {
    type: 'object',
    additionalProperties: {
      type: 'object',
      properties: Object.fromEntries(
        Object.entries({...PER_PROVIDER, ...DEFINITION}).map(([name, {schema}]) => [name, schema]),
      ),
      additionalProperties: false,
    },
  },
  expected: 'an object such as {"openai": {"model": "NAME", "contextWindow": 128000}}',
  readerChecks: true,
  merge: 'each',
  binds: true,
  description:
    'The same settings for other providers, each under its name, and [providers of your own](clouds.md#a-provider-of-your-own)',
})

export const CLAUDE_KEY_HELPER = defineSetting({
  key: 'apiKeyHelper',
  section,
  schema: TEXT,
  description: "Claude Code's name for `llm.apiKeyHelper`; for Anthropic, unless the same file names another provider",
})

export const IDLE_TIMEOUT = defineSetting({
  key: 'llm.idleTimeout',
  section,
  schema: {type: ['string', 'number']},
  expected: 'a duration, such as "90s"',
  defaultText: '180 s',
  description: 'The silence after which a request is given up',
})

export const CLAUDE_MODEL = defineSetting({
  key: 'model',
  section,
  schema: TEXT,
  trust: 'harmless',
  description: "Claude Code's name for `llm.model`; a Claude model applies only with Anthropic",
})

export const EFFORT_LEVEL = defineSetting({
  key: 'effortLevel',
  section,
  schema: {enum: EFFORTS},
  trust: 'harmless',
  description: 'How hard a Claude model works on a reply; only with Anthropic',
})

export const ALWAYS_THINKING = defineSetting({
  key: 'alwaysThinkingEnabled',
  section,
  schema: SWITCH,
  default: false,
  trust: 'harmless',
  description: "Turns a Claude model's thinking on; only with Anthropic",
})

export const PROVIDER_SETTINGS = [
  PROVIDER,
  ...Object.values(PER_PROVIDER),
  OTHER_PROVIDERS,
  IDLE_TIMEOUT,
  CLAUDE_MODEL,
  CLAUDE_KEY_HELPER,
  EFFORT_LEVEL,
  ALWAYS_THINKING,
]
