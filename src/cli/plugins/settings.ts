import {ENABLED_PLUGINS} from '../../config/plugin-choice.js'
import {defineSetting, TEXT_LIST} from '../../core/setting.js'
import {matcherOf} from './source.js'

const MANAGED = {section: 'General', scope: 'managed', restricts: true, merge: 'each'} as const
const SOURCES = {
  schema: {type: 'array', items: {type: ['string', 'object']}},
  expected: 'a list of sources, such as [{"source": "github", "repo": "acme/plugins"}]',
  canRead: (entry: unknown): boolean => matcherOf(entry) !== undefined,
} as const

export const EXTRA_MARKETPLACES = defineSetting({
  key: 'extraKnownMarketplaces',
  section: 'General',
  schema: {type: 'object'},
  merge: 'each',
  description: 'Where the [marketplaces](marketplaces.md#plugins-that-a-project-needs) named in `enabledPlugins` are',
})

export const ALLOWED_PLUGINS = defineSetting({
  ...MANAGED,
  key: 'allowedPlugins',
  schema: TEXT_LIST,
  description: 'In managed settings: the only [plugins](marketplaces.md#policy) that may load, beside those that ship',
})

export const ALLOWED_MARKETPLACES = defineSetting({
  ...MANAGED,
  ...SOURCES,
  key: 'strictKnownMarketplaces',
  mistakenFor: ['allowedMarketplaces'],
  description: 'In managed settings: the only [marketplaces](marketplaces.md#policy) that may be used',
})

export const BLOCKED_MARKETPLACES = defineSetting({
  ...MANAGED,
  ...SOURCES,
  key: 'blockedMarketplaces',
  description: 'In managed settings: [marketplaces](marketplaces.md#policy) that may not be used',
})

export const PLUGIN_SETTINGS = [
  ENABLED_PLUGINS,
  EXTRA_MARKETPLACES,
  ALLOWED_PLUGINS,
  ALLOWED_MARKETPLACES,
  BLOCKED_MARKETPLACES,
]
