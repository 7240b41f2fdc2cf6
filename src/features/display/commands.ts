import {THEMES} from '../../config/repl-preferences.js'
import {defineSlashCommand, firstOf} from '../../engine/commands/index.js'

const preferences = () => import('./preferences.js')

export default [
  defineSlashCommand({
    name: 'copy',
    description: 'Copy the last answer, or its last code block',
    usage: '[code]',
    category: 'Conversation',
    terminalOnly: true,
    complete: firstOf(['code']),
    run: async (call) => (await import('./copy.js')).copy(call),
  }),
  defineSlashCommand({
    name: 'theme',
    description: 'Choose the colours, and save the choice',
    usage: `[${THEMES.join('|')}]`,
    kind: 'local-ui',
    category: 'Display',
    terminalOnly: true,
    complete: firstOf(THEMES),
    run: async (call) => (await preferences()).theme(call),
  }),
  defineSlashCommand({
    name: 'vim',
    description: "Switch vim's keys on or off in the editor",
    usage: '[on|off]',
    kind: 'local-ui',
    category: 'Display',
    terminalOnly: true,
    complete: firstOf(['on', 'off']),
    run: async (call) => (await preferences()).vim(call),
  }),
  defineSlashCommand({
    name: 'statusline',
    description: 'Show or hide the status line',
    usage: '[on|off]',
    kind: 'local-ui',
    category: 'Display',
    terminalOnly: true,
    complete: firstOf(['on', 'off']),
    run: async (call) => (await preferences()).statusLine(call),
  }),
  defineSlashCommand({
    name: 'terminal-setup',
    description: 'Make Shift+Enter start a new line in this terminal',
    usage: '[--apply]',
    category: 'Display',
    complete: firstOf(['--apply']),
    run: async (call) => (await import('./terminal-setup.js')).terminalSetup(call),
  }),
]
