// What plugins import, as `cc-agent/plugin`.
export type * from './plugin/observer.js'
export type * from './plugin/provider.js'
export * from './plugin/testing.js'
export * from './plugin/types.js'
