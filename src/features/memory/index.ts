import type {Feature} from '../../engine/registry.js'
import {memoryOf} from './extension.js'

export const memory: Feature = {
  name: 'memory',
  commands: () => import('./commands.js'),
  join(conversation) {
    const own = conversation.use(memoryOf)
    return {
      system: () => own.system(),
      facts: async (state) => ({...own.facts(state), 'folder instructions': await own.afterCompaction(state)}),
      afterCall: (effects, _signal, state) => own.afterCall(effects, state),
      promptContext: (prompt) => own.promptContext(prompt),
      remember: async (note, state) => (await import('./cc-md.js')).rememberNote(conversation.project, state, note),
    }
  },
}
