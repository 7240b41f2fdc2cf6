import {MODES} from '../../core/permissions.js'
import {defineSlashCommand, firstOf} from '../../engine/commands/index.js'

export default [
  defineSlashCommand({
    name: 'mode',
    description: 'Show or set the permission mode',
    usage: `[${MODES.join('|')}]`,
    kind: 'local-ui',
    category: 'Model',
    complete: firstOf(MODES),
    run: async (call) => (await import('./mode-command.js')).mode(call),
  }),
]
