import type {Feature} from '../../engine/registry.js'

export const macros: Feature = {
  name: 'macros',
  commandSource: async (scope) => (await import('./markdown.js')).markdownCommands(scope),
}
