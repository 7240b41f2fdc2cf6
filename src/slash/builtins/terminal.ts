import {THEMES} from '../../config/repl-preferences.js'
import {firstOf} from '../../engine/commands/choices.js'
import type {BuiltIn} from '../../engine/commands/types.js'

const preferences = () => import('../../features/display/preferences.js')

export const TERMINAL_COMMANDS: BuiltIn[] = [
  {
    name: 'copy',
    description: 'Copy the last answer, or its last code block',
    usage: '[code]',
    kind: 'local',
    category: 'Conversation',
    terminalOnly: true,
    complete: firstOf(['code']),
    load: async () => (await import('../../features/display/copy.js')).copy,
  },
  {
    name: 'theme',
    description: 'Choose the colours, and save the choice',
    usage: `[${THEMES.join('|')}]`,
    kind: 'local-ui',
    category: 'Display',
    terminalOnly: true,
    complete: firstOf(THEMES),
    load: async () => (await preferences()).theme,
  },
  {
    name: 'vim',
    description: "Switch vim's keys on or off in the editor",
    usage: '[on|off]',
    kind: 'local-ui',
    category: 'Display',
    terminalOnly: true,
    complete: firstOf(['on', 'off']),
    load: async () => (await preferences()).vim,
  },
  {
    name: 'statusline',
    description: 'Show or hide the status line',
    usage: '[on|off]',
    kind: 'local-ui',
    category: 'Display',
    terminalOnly: true,
    complete: firstOf(['on', 'off']),
    load: async () => (await preferences()).statusLine,
  },
  {
    name: 'terminal-setup',
    description: 'Make Shift+Enter start a new line in this terminal',
    usage: '[--apply]',
    kind: 'local',
    category: 'Display',
    complete: firstOf(['--apply']),
    load: async () => (await import('../../features/display/terminal-setup.js')).terminalSetup,
  },
]
