import {type AgentEvent, describeCompaction} from '../../../core/events.js'
import {clip, oneLine, plural} from '../../../core/text.js'
import type {ToolOutput} from '../../../core/tool.js'
import {changesIn} from '../../../core/tool-data.js'
import {promptTokens} from '../../../core/usage.js'
import type {Redraw} from '../terminal/printed.js'
import {clean} from './clean.js'
import {Highlighter} from './highlighter.js'
import {MarkdownStream} from './markdown-stream.js'
import {isPatch, patchRows} from './patch.js'
import {hang, type Look, textRows} from './rows.js'
import {Running} from './running.js'
import type {Paint} from './theme.js'
import {finishedToolRows, type ToolEnd} from './tool-rows.js'
import {Transcript} from './transcript.js'

const ECHOED_LINES = 12
const ECHOED_CHARACTERS = 2000
const ANSWERS = new Set<AgentEvent['type']>(['text', 'thinking', 'tool_input', 'reply'])

export interface ScrollbackParts {
  look: Look
  print(rows: string[], redraw?: Redraw): void
  /** Whether `liveRows` and the todos are shown. What passes is then kept out of the finished rows. */
  hasFrame?: boolean
  verbose: boolean
}

/** Turns what happens into rows: finished ones are printed once, and the rest are asked for with each frame. */
export class Scrollback {
  readonly highlighter = new Highlighter()
  readonly transcript = new Transcript()
  /** How many characters the model has streamed in this piece of work. */
  streamed = 0
  /** Calls whose diff an approval has shown. */
  readonly previewed = new Set<string>()
  /** Paths under it are shown as relative. */
  cwd = ''
  /** What the spinner says. */
  activity = 'Working'
  private thinking = ''
  /** Why the request is being tried again, until the model answers. */
  private retry = ''
  private reply?: {stream: MarkdownStream; begun: boolean}
  private readonly running = new Running()
  /** Neighbouring blocks of one kind have no blank row between them. */
  private lastKind?: string

  constructor(private readonly parts: ScrollbackParts) {}

  /** False while a command shows a progress of its own. */
  get isModelAtWork(): boolean {
    return this.activity === 'Working' || this.activity === 'Thinking'
  }

  /** `draw` is called again when the window's width changes. */
  block(draw: () => string[], kind = ''): void {
    const [gap, rows] = [this.gapBefore(kind), draw()]
    if (rows.length === 0) return
    this.parts.print([...gap, ...rows], () => [...gap, ...draw()])
    this.lastKind = kind
  }

  /** Leaves a blank row for something that is drawn by other means. */
  makeRoom(): void {
    this.parts.print(this.gapBefore(''))
    this.lastKind = undefined
  }

  /** What the user sent. Only the start of a long paste is repeated. */
  echo(text: string): void {
    const {look} = this.parts
    const {theme} = look
    this.transcript.add('prompt', text)
    const start = clip(text.split('\n', ECHOED_LINES).join('\n'), ECHOED_CHARACTERS)
    const rest =
      start === text ? [] : [theme.dim(`… ${plural(text.split('\n').length, 'line')}, ${text.length} characters`)]
    this.block(() => hang(theme.accent('❯ '), [...textRows(start, look.width - 2).map(theme.bold), ...rest]))
    this.lastKind = 'said'
  }

  /** The output of a command. */
  say(text: string): void {
    if (text.trim() !== '') this.transcript.add('note', text)
    if (isPatch(text)) this.block(() => hang('  ', patchRows(text.trimEnd(), this.parts.look)), 'said')
    else if (text.trim() !== '') this.marked('  ', text.trimEnd(), String)
  }

  notice(text: string): void {
    this.marked('  ', text, this.parts.look.theme.dim)
  }

  warn(text: string): void {
    this.marked('! ', text, this.parts.look.theme.caution)
  }

  fail(text: string): void {
    this.transcript.add('note', `✗ ${text}`)
    this.marked('✗ ', text, this.parts.look.theme.bad)
  }

  shellOutput({text, isError}: ToolOutput): void {
    const at = isError ? text.lastIndexOf('\n') + 1 : text.length
    this.transcript.add('note', text.slice(0, at))
    if (at > 0) this.block(() => hang('  ', clean(text.slice(0, at).trimEnd()).split('\n')), 'said')
    if (isError) this.fail(text.slice(at))
  }

  event(event: AgentEvent): void {
    const counts = event.type === 'tool_end' ? this.running.countsOf(event.call.id) : undefined
    this.running.add(event)
    if (ANSWERS.has(event.type)) this.retry = ''
    if (event.type === 'text' || event.type === 'thinking') this.streamed += event.text.length
    if (event.type === 'tool_input') this.streamed += event.length
    if (event.type === 'reply') this.transcript.addMessage(event.message, event.subAgent?.name)
    if (event.type === 'tool_start') this.endReply()
    else if (event.type === 'tool_end') this.endCall(event, counts)
    else if (event.type === 'warning') this.warn(event.text)
    else if (event.type === 'notice') this.notice(event.text)
    else if (event.type === 'retry') this.showRetry(event)
    else if (event.type === 'progress') this.activity = clean(oneLine(event.text, 200)) || 'Working'
    else if (!event.subAgent) this.mainEvent(event)
  }

  /** Prints what is still open, when a piece of work has ended. */
  rest(): void {
    this.endThinking()
    this.endReply()
    this.running.clear()
    this.previewed.clear()
    this.transcript.closeOpenCalls()
    this.retry = ''
    this.streamed = 0
    this.activity = 'Working'
  }

  /** The end of the reply, the latest thought and the calls that are running. */
  liveRows(): string[] {
    const {theme, width} = this.parts.look
    const retry = this.retry ? ['', ...hang('  ', textRows(this.retry, width - 2).map(theme.caution))] : []
    return [...this.openRows(), ...retry]
  }

  private openRows(): string[] {
    const {look} = this.parts
    const {theme} = look
    if (this.reply) return this.replyRows(this.reply.stream.tail(), this.reply.begun ? undefined : this.gapBefore(''))
    const thought = textRows(oneLine(this.thinking.slice(-400), 400), look.width - 2).slice(-2)
    if (this.thinking) return ['', ...hang('  ', thought.map(theme.dim).map(theme.italic))]
    const calls = this.running.rows(look, this.cwd)
    return calls.length > 0 ? [...this.gapBefore('call'), ...calls] : []
  }

  /** A change of model, or a break in the middle of a reply, stays on the screen. */
  private showRetry({text, model}: Extract<AgentEvent, {type: 'retry'}>): void {
    const {hasFrame, verbose} = this.parts
    if (!hasFrame || verbose || model || this.reply) return void this.notice(text)
    this.transcript.add('note', text)
    this.retry = text
  }

  private mainEvent(event: AgentEvent): void {
    if (event.type === 'text') this.streamText(event.text)
    else if (event.type === 'thinking') {
      this.thinking += event.text
      if (this.activity === 'Working') this.activity = 'Thinking'
    } else if (event.type === 'reply') {
      this.endThinking()
      this.endReply()
    } else if (event.type === 'compacted') this.notice(describeCompaction(event))
    else if (event.type === 'usage' && this.parts.verbose) {
      const {model, usage} = event.record
      this.notice(`${model}: ${promptTokens(usage)} in (${usage.cacheRead} cached), ${usage.output} out`)
    }
  }

  private streamText(text: string): void {
    this.endThinking()
    if (!this.reply) {
      let block: {source: Redraw; redraw: Redraw} | undefined
      const print = (rows: string[], source: Redraw): void => {
        const gap = reply.begun ? undefined : this.gapBefore('')
        const redraw = (): string[] | undefined => {
          const again = source()
          return again && this.replyRows(again, gap)
        }
        if (block?.source !== source) block = {source, redraw}
        this.parts.print(this.replyRows(rows, gap), block.redraw)
        reply.begun = true
        this.lastKind = 'reply'
      }
      const reply = {stream: new MarkdownStream(this.parts.look, this.highlighter, print), begun: false}
      this.reply = reply
    }
    this.reply.stream.push(text)
  }

  /** `gap` is given for the first rows of a reply. */
  private replyRows(rows: string[], gap?: string[]): string[] {
    if (!gap || rows.length === 0) return rows.map((row) => row && `  ${row}`)
    return [...gap, ...hang(this.parts.look.theme.accent('● '), rows)]
  }

  private endReply(): void {
    this.reply?.stream.end()
    this.reply = undefined
  }

  private endThinking(): void {
    const thought = this.thinking.trim()
    this.thinking = ''
    if (this.activity === 'Thinking') this.activity = 'Working'
    if (thought && this.parts.verbose) this.notice(thought)
  }

  /** `counts` are those of the sub-agent that the call started. */
  private endCall(event: ToolEnd, counts?: string): void {
    const {call, output, subAgent, denial} = event
    const {id} = call
    this.transcript.finish(id, output, call)
    // A sub-agent has its one live row, and only what the user must know of stays on the screen.
    if (subAgent && !(denial || changesIn(output).length > 0 || this.parts.verbose)) return
    const show = {diff: !this.previewed.has(id), output: this.parts.verbose}
    const isPinned = this.parts.hasFrame && call.name === 'todo_write'
    const summary = isPinned ? '' : counts
    const {cwd} = this
    this.block(() => finishedToolRows(event, this.parts.look, cwd, {...show, summary}), 'call')
  }

  private marked(mark: string, text: string, paint: Paint): void {
    const rows = (): string[] => textRows(text, this.parts.look.width - mark.length).map((row) => paint(row))
    this.block(() => hang(paint(mark), rows()), 'said')
  }

  private gapBefore(kind: string): string[] {
    return this.lastKind === undefined || (kind !== '' && kind === this.lastKind) ? [] : ['']
  }
}
