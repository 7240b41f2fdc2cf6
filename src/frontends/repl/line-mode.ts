import {createInterface} from 'node:readline'
import type {Approver} from '../../core/approver.js'
import type {SlashOutcome} from '../../core/commands.js'
import {Halt} from '../../core/events.js'
import type {Conversation} from '../../engine/conversation.js'
import {openConversation, openProject, refuseUntrustedHooks} from '../../engine/open.js'
import {createApprover} from './dialogs/approver.js'
import {linePrompter} from './dialogs/line-prompter.js'
import {askOpeningQuestions} from './dialogs/opening.js'
import {type Converse, oneAtATime} from './dialogs/prompter.js'
import {Dispatcher} from './dispatch.js'
import {MAX_DRAFT_LENGTH, TOO_LONG} from './editor/draft.js'
import {Ending} from './ending.js'
import type {ReplOptions} from './options.js'
import {showRecap} from './view/recap.js'
import {Scrollback} from './view/scrollback.js'
import {themeNamed} from './view/theme.js'

const NO_INPUT =
  'cc: The input is empty and is not a terminal, so nothing was done. Run it in a terminal, or give a prompt with -p.\n'

/** The REPL with no redrawing: for piped input, where nobody can be asked, and for dumb terminals. */
class LineMode {
  private readonly hasPerson = process.stdin.isTTY === true
  private readonly look = {theme: themeNamed('plain'), width: process.stdout.columns || Number.POSITIVE_INFINITY}
  private readonly ending = new Ending(() => this.hasPerson && this.stop())
  private readonly lines = createInterface({input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY})[
    Symbol.asyncIterator
  ]()
  /** A read that was given up keeps its line for the next one. */
  private reading?: Promise<IteratorResult<string>>
  private work?: AbortController
  private hasInput = false
  private readonly scrollback: Scrollback

  constructor(private readonly options: ReplOptions) {
    const print = (rows: string[]): void => void process.stdout.write(rows.map((row) => `${row}\n`).join(''))
    this.scrollback = new Scrollback({look: this.look, print, verbose: options.verbose})
  }

  async run(): Promise<number> {
    const {setup, run, images, prompt} = this.options
    const {scrollback, ending, converse, look} = this
    const warn = (text: string): void => scrollback.warn(text)
    let conversation: Conversation | undefined
    try {
      const project = openProject(setup, run)
      if (this.hasPerson) await askOpeningQuestions(setup, project, run, {converse, scrollback, signal: ending.signal})
      else refuseUntrustedHooks(project)
      const opened = await openConversation(setup, run, warn, {project})
      conversation = opened
      const carryOut = (outcome: SlashOutcome): Promise<void> => this.carryOut(outcome, opened)
      const dispatcher = new Dispatcher({
        conversation,
        table: await conversation.commands(),
        scrollback,
        images,
        carryOut,
      })
      const approver = this.hasPerson
        ? createApprover({conversation, converse, scrollback, look, stop: () => this.stop()})
        : undefined
      await dispatcher.announce({signal: ending.signal, approver, emit: (event) => scrollback.event(event)})
      for (let line = prompt ?? (await this.readMessage()); line !== undefined; line = await this.readMessage())
        await this.handle(line, dispatcher, approver)
      if (!this.hasInput && !this.hasPerson && !ending.signal.aborted) process.stderr.write(NO_INPUT)
      return ending.code || Number(dispatcher.hasFailed && !this.hasPerson)
    } catch (error) {
      if (!ending.signal.aborted) throw error
      return ending.code
    } finally {
      await conversation?.close('prompt_input_exit')
    }
  }

  private async handle(line: string, dispatcher: Dispatcher, approver: Approver | undefined): Promise<void> {
    const {scrollback, ending} = this
    if (line.trim() === '') return
    this.hasInput = true
    if (!(this.hasPerson && process.stdout.isTTY)) scrollback.echo(line)
    if (line.length > MAX_DRAFT_LENGTH) {
      dispatcher.hasFailed = true
      return scrollback.fail(TOO_LONG)
    }
    this.work = new AbortController()
    const signal = AbortSignal.any([ending.signal, this.work.signal])
    await ending.settle(dispatcher.run(line, {signal, approver, emit: (event) => scrollback.event(event)}))
    this.work = undefined
  }

  /** Whether there was work to stop. */
  private stop(): boolean {
    const {work} = this
    this.work = undefined
    work?.abort(new Halt('interrupted', 'Interrupted.'))
    return work !== undefined
  }

  private readonly converse: Converse = oneAtATime((signal, dialog, introduce) => {
    introduce?.()
    const read = async (): Promise<string | undefined> => {
      const line = await this.readLine(signal)
      signal.throwIfAborted()
      return line
    }
    return dialog(linePrompter((text) => this.scrollback.say(text), read))
  })

  /** A line, with those that a trailing backslash joins to it. */
  private async readMessage(): Promise<string | undefined> {
    const {signal} = this.ending
    let message = await this.readLine(signal)
    while (message?.endsWith('\\')) message = `${message.slice(0, -1)}\n${(await this.readLine(signal)) ?? ''}`
    return signal.aborted ? undefined : message?.replace(/^\uFEFF/, '').trimEnd()
  }

  private readLine(signal: AbortSignal): Promise<string | undefined> {
    if (signal.aborted) return Promise.resolve(undefined)
    if (this.hasPerson && process.stdout.isTTY) process.stdout.write('❯ ')
    this.reading ??= this.lines.next()
    const {reading} = this
    return new Promise((resolve, reject) => {
      const giveUp = (): void => resolve(undefined)
      signal.addEventListener('abort', giveUp, {once: true})
      reading.then(({value}) => {
        signal.removeEventListener('abort', giveUp)
        if (!signal.aborted) this.reading = undefined
        resolve(value)
      }, reject)
    })
  }

  private async carryOut(
    {exit, editorText, clipboard, conversationChanged}: SlashOutcome,
    conversation: Conversation,
  ): Promise<void> {
    if (exit) this.ending.exit()
    if (conversationChanged && this.hasPerson) showRecap(conversation.session, this.scrollback)
    if (editorText !== undefined) this.scrollback.say(`That prompt was: ${editorText}`)
    if (clipboard !== undefined) {
      const {copyToClipboard} = await import('./terminal/clipboard.js')
      this.scrollback.say(await copyToClipboard(clipboard, conversation.project.host.env, false))
    }
  }
}

/** Resolves with the exit code. */
export function runLineMode(options: ReplOptions): Promise<number> {
  return new LineMode(options).run()
}
