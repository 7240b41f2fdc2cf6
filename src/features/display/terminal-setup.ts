import path from 'node:path'
import {applyEdits, modify} from 'jsonc-parser'
import {parseLooseJson} from '../../config/json-file.js'
import {CcError} from '../../core/errors.js'
import type {Env, Host} from '../../core/host.js'
import {valueAt} from '../../core/json.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {choose} from '../../engine/commands/index.js'
import {readUserFile, statOf, writeAtomically} from '../../platform/files.js'

const ALWAYS = 'A \\ before Enter, and Ctrl+J, start a new line in any terminal.'
const BINDING = {
  key: 'shift+enter',
  command: 'workbench.action.terminal.sendSequence',
  args: {text: '\x1b\r'},
  when: 'terminalFocus',
}
/** VS Code's forks give its name as theirs; the path of their git helper tells them apart. */
const FORKS = ['Cursor', 'Windsurf', 'VSCodium']

function keybindingsFile({env, places: {home}}: Host): string {
  const helper = env.VSCODE_GIT_ASKPASS_MAIN?.toLowerCase() ?? ''
  const code = helper.includes('insiders') ? 'Code - Insiders' : 'Code'
  const product = FORKS.find((name) => helper.includes(name.toLowerCase())) ?? code
  const settings =
    process.platform === 'darwin'
      ? path.join(home, 'Library', 'Application Support')
      : env.XDG_CONFIG_HOME || path.join(home, '.config')
  return path.join(settings, product, 'User', 'keybindings.json')
}

function addBinding(file: string): string {
  if (!statOf(path.dirname(file)))
    throw new CcError(
      `There is no ${path.dirname(file)}, so the editor may be on another machine. Add this to its keybindings.json:\n${JSON.stringify(BINDING)}`,
    )
  const old = readUserFile(file) ?? ''
  const bindings = parseLooseJson(old, file)
  if (bindings !== undefined && !Array.isArray(bindings))
    throw new CcError(`${file} is not a list of key bindings, so it was left alone. Repair it first.`)
  const isTerminals = (binding: unknown): boolean =>
    String(valueAt(binding, 'key')).toLowerCase() === BINDING.key && valueAt(binding, 'command') === BINDING.command
  if (bindings?.some(isTerminals)) return `${file} already binds Shift+Enter in the terminal, and was left alone.`
  const text = bindings ? old : `${old}\n[]\n`.trimStart()
  const edits = modify(text, [-1], BINDING, {formattingOptions: {insertSpaces: true, tabSize: 4}})
  writeAtomically(file, applyEdits(text, edits), {shared: true})
  return `Added to ${file}. Shift+Enter now starts a new line.`
}

function adviceFor(env: Env): string {
  if (env.TMUX) return 'For Shift+Enter under tmux, add this to ~/.tmux.conf and restart it:\n  set -s extended-keys on'
  if (env.TERM_PROGRAM === 'Apple_Terminal')
    return 'Terminal cannot tell Shift+Enter from Enter. Turn on "Use Option as Meta key" in its keyboard settings, and use Option+Enter.'
  return 'Shift+Enter needs no set-up in iTerm2, kitty, Ghostty, foot, Alacritty or xterm. In another terminal, bind it to send Esc and Enter (\\x1b\\r).'
}

export function terminalSetup({words, conversation}: SlashCall): SlashOutcome {
  const applies = words.length > 0 && choose('terminal-setup', words, ['--apply']) === '--apply'
  const {host} = conversation.project
  if (host.env.TERM_PROGRAM !== 'vscode')
    return {
      text: [...(applies ? ['Nothing was changed: --apply sets up VS Code.'] : []), adviceFor(host.env), ALWAYS].join(
        '\n',
      ),
    }
  const file = keybindingsFile(host)
  if (applies) return {text: addBinding(file)}
  return {text: `/terminal-setup --apply adds this to ${file}:\n${JSON.stringify(BINDING, null, 2)}\n${ALWAYS}`}
}
