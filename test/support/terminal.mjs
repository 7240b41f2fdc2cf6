// The built CLI in a real pseudo-terminal, which script(1) provides, with its screen kept by a terminal emulator.
import {execFileSync, spawn} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import xterm from '@xterm/headless'
import {BIN, until} from './world.mjs'

export const KEYS = {
  enter: '\r',
  shiftEnter: '\x1b[13;2u',
  tab: '\t',
  shiftTab: '\x1b[Z',
  // The unambiguous spelling: a bare ESC and a key that arrives with it would read as Alt and that key.
  escape: '\x1b[27u',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  home: '\x1b[H',
  end: '\x1b[F',
  ctrl: (letter) => String.fromCharCode(letter.charCodeAt(0) & 0x1f),
}

const FRAME_BEGIN = '\x1b[?2026h'
const FRAME_END = '\x1b[?2026l'

const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`
const matches = (text, wanted) => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text))

/** The shell outlives the CLI, to note its exit code and the state that it left the terminal in. */
function writeWrapper(folder, args, {columns, rows, bin}) {
  const note = (name) => quote(path.join(folder, name))
  const command = [process.execPath, bin, ...args].map(quote).join(' ')
  const lines = [
    `trap : INT; stty cols ${columns} rows ${rows}; tty > ${note('tty')}; stty -g > ${note('before')}`,
    `sh -c 'echo $$ > "$0"; exec "$@"' ${note('pid')} ${command}`,
    `echo $? > ${note('code')}; stty -g > ${note('after')}`,
  ]
  fs.writeFileSync(path.join(folder, 'run.sh'), lines.join('\n'))
  return `sh ${note('run.sh')}`
}

/**
 * Where a frame that has not arrived whole begins. A pseudo-terminal may deliver one write in parts, and a terminal
 * shows nothing between the marks of synchronized output, so no test may see half a frame either.
 */
function endOfWholeFrames(output) {
  const begin = output.lastIndexOf(FRAME_BEGIN)
  if (begin > output.lastIndexOf(FRAME_END)) return begin
  const lastEscape = output.lastIndexOf('\x1b')
  return lastEscape >= 0 && FRAME_BEGIN.startsWith(output.slice(lastEscape)) ? lastEscape : output.length
}

function spawnInTerminal(command, options) {
  if (process.platform === 'linux') return spawn('script', ['-qfc', `exec ${command}`, '/dev/null'], options)
  // BSD script refuses a socket as its input, which is what Node gives a child.
  return spawn('bash', ['-c', `exec script -q /dev/null ${command} < <(cat)`], options)
}

/**
 * Starts `cc ...args` in a terminal. `world.remove()` ends it.
 *
 *   const terminal = await openRepl(world, world.fake([{text: 'Hello'}]))
 *   terminal.submit('hi')
 *   await terminal.waitFor('Hello')
 */
export function startTerminal(world, args, {columns = 80, rows = 24, env = {}, cwd = world.dir, bin = BIN} = {}) {
  const folder = fs.mkdtempSync(path.join(world.base, 'terminal-'))
  const noted = (name) => fs.readFileSync(path.join(folder, name), 'utf8').trim()
  const emulator = new xterm.Terminal({cols: columns, rows, scrollback: 10_000, allowProposedApi: true})
  const child = spawnInTerminal(writeWrapper(folder, args, {columns, rows, bin}), {
    cwd: world.path(cwd),
    env: {...world.env, TERM: 'xterm-256color', SHELL: '/bin/sh', ...env},
  })
  world.adopt(child)
  child.stdin.on('error', () => {})
  let held = ''
  child.stdout.setEncoding('utf8').on('data', (data) => {
    terminal.raw += data
    const output = held + data
    const end = endOfWholeFrames(output)
    emulator.write(output.slice(0, end))
    held = output.slice(end)
  })
  // The emulator answers questions, such as where the cursor is.
  emulator.onData((answer) => child.stdin.write(answer))
  const closed = new Promise((resolve) => child.on('close', () => emulator.write(held, resolve)))
  const buffer = () => emulator.buffer.active
  const lineAt = (row) => buffer().getLine(row).translateToString(true).trimEnd()
  const linesFrom = (first) => Array.from({length: buffer().length - first}, (_, index) => lineAt(first + index))

  const terminal = {
    child,
    emulator,
    /** Every byte that the CLI has written. */
    raw: '',
    pid: () => Number(noted('pid')),
    /** The scrollback and the screen. */
    text: () => linesFrom(0).join('\n').trimEnd(),
    screen: () => linesFrom(buffer().baseY).join('\n').trimEnd(),
    cursor: () => ({column: buffer().cursorX, line: lineAt(buffer().baseY + buffer().cursorY)}),

    /** The palette index of the first cell of the last place that shows `text`; -1 for the default colour. */
    colourOf(text) {
      const row = linesFrom(0).findLastIndex((line) => line.includes(text))
      return buffer().getLine(row).getCell(lineAt(row).indexOf(text)).getFgColor()
    },

    type: (...keys) => void child.stdin.write(keys.join('')),
    paste: (text) => terminal.type('\x1b[200~', text.replaceAll('\n', '\r'), '\x1b[201~'),
    submit: (line) => terminal.type(line, KEYS.enter),

    /** Waits for a string or a pattern in `text()`, or for a function to hold. */
    async waitFor(wanted) {
      const check = typeof wanted === 'function' ? wanted : () => matches(terminal.text(), wanted)
      await until(check, String(wanted)).catch((error) => {
        throw new Error(`${error.message}. The terminal shows:\n${terminal.text()}`)
      })
    },

    /** Waits until the editor is empty and no work is running. */
    idle: () => terminal.waitFor(() => terminal.cursor().line === '❯' && !/esc to stop/.test(terminal.screen())),

    /** Picks the choice of an open question whose label holds `label`. */
    async choose(label) {
      const selected = () => terminal.screen().match(/^› .*/m)?.[0]
      await terminal.waitFor(() => selected() && terminal.screen().includes(label))
      for (let current = selected(); !current.includes(label); current = selected()) {
        terminal.type(KEYS.down)
        await terminal.waitFor(() => selected() && selected() !== current)
      }
      terminal.type(KEYS.enter)
    },

    resize(newColumns, newRows) {
      emulator.resize(newColumns, newRows)
      const tty = fs.openSync(noted('tty'), fs.constants.O_RDWR | fs.constants.O_NOCTTY)
      execFileSync('stty', ['cols', String(newColumns), 'rows', String(newRows)], {stdio: [tty]})
      fs.closeSync(tty)
    },

    /** Waits for the CLI to end. `restored` says that it left the terminal as it found it. */
    async ended() {
      await closed
      const cursorShown = terminal.raw.lastIndexOf('\x1b[?25h') >= terminal.raw.lastIndexOf('\x1b[?25l')
      const restored = noted('before') === noted('after') && cursorShown && !emulator.modes.bracketedPasteMode
      return {code: Number(noted('code')), restored}
    },
  }
  return terminal
}

/** Starts `cc agent ...flags` and waits for its prompt. */
export async function openRepl(world, flags = [], options = {}) {
  const terminal = startTerminal(world, ['agent', ...flags], options)
  await terminal.idle()
  return terminal
}
