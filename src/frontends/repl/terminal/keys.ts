export interface Key {
  /** `text`, `paste`, a key such as `ctrl+a` or `shift+tab`, or `cursor` for the terminal's report of its row. */
  name: string
  text: string
}

const ESC = '\x1b'
const PASTE_START = `${ESC}[200~`
const PASTE_END = `${ESC}[201~`
/** How long the rest of a sequence may take to follow its ESC. */
const ESCAPE_WAIT_MS = 30
/** A paste whose end never comes must not swallow the keyboard. */
const PASTE_WAIT_MS = 3000
/** Without bracketed paste, a paste is over when no more comes for this long. */
const BURST_WAIT_MS = 60
const LONG_CHUNK = 1000
const LEAST_WHOLE_LINES = 4

const AFTER_ESCAPE = /^(?:\[([0-?]*)[ -/]*([@-~])|O([A-Z]))/
const UNFINISHED = /^(?:\[[0-?]*[ -/]*|O)?$/
const BY_LETTER: Record<string, string> = {A: 'up', B: 'down', C: 'right', D: 'left', H: 'home', F: 'end', M: 'enter'}
const BY_NUMBER: Record<number, string> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
}
const BY_CODE: Record<number, string> = {
  8: 'backspace',
  9: 'tab',
  13: 'enter',
  27: 'escape',
  127: 'backspace',
  57414: 'enter',
}

const named = (name: string): Key => ({name, text: ''})

function nameOfCharacter(character: string): string {
  const code = character.charCodeAt(0)
  return BY_CODE[code] ?? (code < 0x20 ? `ctrl+${String.fromCharCode(code + 0x40).toLowerCase()}` : character)
}

function withModifiers(name: string, parameter = 1): Key {
  const bits = parameter - 1
  return named(`${bits & 4 ? 'ctrl+' : ''}${bits & 2 ? 'alt+' : ''}${bits & 1 ? 'shift+' : ''}${name}`)
}

/** Reads xterm's sequences, its modifyOtherKeys form, and the kitty keyboard protocol. */
function keyOfSequence(parameters: string, final: string): Key {
  const [first = 0, modifiers, third = 0] = parameters.split(';').map((part) => Number.parseInt(part, 10) || 1)
  if (final === 'R' && parameters !== '') return {name: 'cursor', text: String(first)}
  if (final === 'Z') return named('shift+tab')
  if (final === 'u' || (final === '~' && first === 27)) {
    const code = final === 'u' ? first : third
    if (code === 32 && modifiers === 2) return {name: 'text', text: ' '}
    return withModifiers(BY_CODE[code] ?? String.fromCharCode(code), modifiers)
  }
  return withModifiers((final === '~' ? BY_NUMBER[first] : BY_LETTER[final]) ?? 'unknown', modifiers)
}

/** The first key of the input and its length; undefined when the rest of it may still come. */
function firstKey(input: string, timedOut: boolean): [Key, number] | undefined {
  if (input.startsWith(PASTE_START)) {
    const found = input.indexOf(PASTE_END)
    if (found < 0 && !timedOut) return undefined
    const end = found < 0 ? input.length : found
    return [{name: 'paste', text: input.slice(PASTE_START.length, end).replace(/\r\n?/g, '\n')}, end + PASTE_END.length]
  }
  if (input[0] !== ESC) {
    const text = /^\P{Cc}+/u.exec(input)?.[0]
    return text ? [{name: 'text', text}, text.length] : [named(nameOfCharacter(input.charAt(0))), 1]
  }
  const rest = input.slice(1)
  const [sequence, parameters = '', final, shortFinal = ''] = AFTER_ESCAPE.exec(rest) ?? []
  if (sequence) return [keyOfSequence(parameters, final ?? shortFinal), sequence.length + 1]
  if (UNFINISHED.test(rest) && !timedOut) return undefined
  if (rest === '' || rest[0] === ESC || rest.charCodeAt(0) > 0x7f) return [named('escape'), 1]
  return [named(`alt+${nameOfCharacter(rest.charAt(0))}`), 2]
}

const ONLY_TEXT = /^[\P{Cc}\t\r\n]{2,}$/u

/** Lines that arrive in one read were pasted, unless they are commands or a few short lines that were typed ahead. */
function looksPasted(chunk: string): boolean {
  const lines = chunk.trim().split(/\r\n?|\n/).length
  if (chunk.length >= LONG_CHUNK) return lines > 1 || !chunk.endsWith('\r')
  if (!chunk.includes('\r') || /(^|\r)(\/[\w:-]+\s|[!#] .*\r$)|\\\r/.test(chunk)) return false
  return lines >= (chunk.endsWith('\r') ? LEAST_WHOLE_LINES : 2)
}

/** Turns a terminal's input into keys, wherever its chunks are cut. Node's own decoder knows no Shift+Enter. */
export class KeyDecoder {
  private input = ''
  private timer?: NodeJS.Timeout
  private burst = ''

  constructor(private readonly onKey: (key: Key) => void) {}

  push(chunk: string): void {
    clearTimeout(this.timer)
    if (this.input === '' && ONLY_TEXT.test(chunk) && (this.burst !== '' || looksPasted(chunk))) {
      this.burst += chunk
      const {burst} = this
      this.timer = setTimeout(() => setImmediate(() => this.burst === burst && this.endBurst()), BURST_WAIT_MS)
      return
    }
    this.endBurst()
    this.input += chunk
    this.drain(false)
  }

  private endBurst(): void {
    const text = this.burst.replace(/\r\n?/g, '\n')
    this.burst = ''
    if (text !== '') this.onKey({name: 'paste', text})
  }

  private drain(timedOut: boolean): void {
    clearTimeout(this.timer)
    while (this.input !== '') {
      const found = firstKey(this.input, timedOut)
      if (!found) {
        const waiting = this.input
        const wait = waiting.startsWith(PASTE_START) || waiting.length > 2 ? PASTE_WAIT_MS : ESCAPE_WAIT_MS
        // The immediate lets input that is already waiting be read first, however late the timer fired.
        this.timer = setTimeout(() => setImmediate(() => this.input === waiting && this.drain(true)), wait)
        return
      }
      this.input = this.input.slice(found[1])
      this.onKey(found[0])
    }
  }
}
