import {Project} from '../../config/project.js'
import type {Approver} from '../../core/approver.js'
import {messageOf} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import type {SlashOutcome, SlashTable} from '../../engine/commands/types.js'
import type {Runtime} from '../../engine/conversation.js'
import {openRuntime} from '../../engine/open.js'
import {Console} from './console.js'
import {Controls} from './controls.js'
import {createApprover} from './dialogs/approver.js'
import {askOpeningQuestions} from './dialogs/opening.js'
import {Dispatcher} from './dispatch.js'
import {Editor} from './editor/editor.js'
import {History} from './editor/history.js'
import {suggestionsFor} from './editor/suggestions.js'
import {Ending} from './ending.js'
import {composeFrame, SPINNER_MS} from './frame.js'
import type {ReplOptions} from './options.js'
import {StatusBar} from './status/bar.js'
import {farewell, welcomeRows} from './view/greeting.js'
import {showRecap} from './view/recap.js'
import {Worker} from './worker.js'

/** After a turn, Notification hooks are told that the user has not come back for this long. */
const IDLE_MS = 60_000
/** Macros and paths are read once the prompt is up, so that the first `/` or `@` need not wait. */
const WARM_UP_MS = 30

/** A conversation at a terminal. */
class Repl {
  private readonly worker: Worker
  private readonly editor: Editor
  private readonly status: StatusBar
  private readonly dispatcher: Dispatcher
  private readonly approver: Approver
  private spinner?: NodeJS.Timeout
  private idle?: NodeJS.Timeout

  constructor(
    private readonly console: Console,
    private readonly ending: Ending,
    private readonly runtime: Runtime,
    table: SlashTable,
    images: string[],
  ) {
    const {screen, transcript, converse} = console
    const {host, workspace} = runtime.project
    const redraw = (): void => screen.refresh()
    this.worker = new Worker(
      (line) => (signal) => this.work(line, signal),
      () => this.workChanged(),
    )
    this.status = new StatusBar(runtime, console, redraw)
    this.approver = createApprover({converse, transcript, look: console, stop: () => this.worker.stop()})
    this.dispatcher = new Dispatcher({
      runtime,
      table,
      transcript,
      images,
      carryOut: (outcome) => this.carryOut(outcome),
    })
    const {suggest, warmUp} = suggestionsFor(runtime, table)
    setTimeout(() => warmUp().catch(() => {}), WARM_UP_MS)
    this.editor = new Editor({
      history: new History(host.places.ccHome, workspace.projectRoot, runtime.warn),
      suggest,
      width: () => console.width,
      usesVim: () => console.preferences.vim,
      onSubmit: (line) => this.submit(line),
      onChange: redraw,
      warn: runtime.warn,
    })
  }

  async run(firstPrompt: string | undefined): Promise<void> {
    const {console, editor, worker, status, ending, runtime} = this
    const parts = {console, editor, worker, status}
    const controls = new Controls(parts, runtime, () => ending.exit())
    console.onInterrupt = () => worker.stop()
    console.screen.compose = () => composeFrame({...parts, flash: controls.flash})
    showRecap(runtime.session, console.transcript)
    worker.begin((signal) => this.dispatcher.announce(this.channel(signal)))
    if (firstPrompt?.trim()) worker.add(firstPrompt)
    const stopListening = console.keyboard.listen(
      (key) => {
        clearTimeout(this.idle)
        controls.press(key)
      },
      {typeAhead: true},
    )
    console.screen.refresh()
    if (console.preferences.statusLine) status.update()
    await ending.reached
    stopListening()
    await ending.settle(worker.close())
    status.stop()
    clearInterval(this.spinner)
  }

  private submit(line: string): void {
    const {worker, dispatcher} = this
    if (worker.current && dispatcher.runsAtOnce(line)) {
      this.console.transcript.echo(line)
      void dispatcher.runBeside(line, this.channel(this.ending.signal))
    } else worker.add(line)
  }

  private async work(line: string, signal: AbortSignal): Promise<void> {
    const {console, runtime} = this
    if (this.ending.signal.aborted) return
    console.transcript.echo(line)
    await this.dispatcher.run(line, this.channel(signal))
    console.follow(runtime.project)
    if (console.preferences.statusLine) this.status.update()
  }

  private channel(signal: AbortSignal): Channel {
    const {transcript, screen, theme} = this.console
    return {
      signal,
      approver: this.approver,
      emit(event) {
        // The grammars load while the model is still to answer.
        if (event.type === 'request' && theme.hasColour) transcript.highlighter.load().catch(() => {})
        transcript.event(event)
        screen.refreshSoon()
      },
    }
  }

  private workChanged(): void {
    const {screen} = this.console
    clearInterval(this.spinner)
    clearTimeout(this.idle)
    if (this.worker.current) this.spinner = setInterval(() => screen.refreshSoon(), SPINNER_MS)
    else if (this.runtime.session.messages.length > 0) this.idle = setTimeout(() => this.notifyIdle(), IDLE_MS)
    screen.refresh()
  }

  private notifyIdle(): void {
    const event = {name: 'Notification', type: 'idle_prompt', message: 'cc is waiting for your input'} as const
    this.runtime.runHook(event, this.channel(this.ending.signal)).catch((error) => this.runtime.warn(messageOf(error)))
  }

  private async carryOut({exit, editorText, clipboard, conversationChanged}: SlashOutcome): Promise<void> {
    const {console, runtime, editor} = this
    console.follow(runtime.project)
    if (exit) this.ending.exit()
    if (conversationChanged) {
      console.screen.clear()
      console.transcript.block(welcomeRows(runtime.project, console))
      showRecap(runtime.session, console.transcript)
    }
    if (editorText !== undefined) editor.setText([editorText, editor.draft.text].filter(Boolean).join('\n'))
    if (clipboard !== undefined) {
      const {copyToClipboard} = await import('./terminal/clipboard.js')
      console.transcript.say(await copyToClipboard(clipboard, runtime.project.host.env, true))
    }
  }
}

/** Resolves with the exit code. */
export async function runInteractive({host, run, prompt, images, verbose, openTable}: ReplOptions): Promise<number> {
  const project = new Project(host, run)
  const ending = new Ending()
  const console = new Console(host.env, verbose)
  const {transcript, converse} = console
  const warn = (text: string): void => transcript.warn(text)
  let runtime: Runtime | undefined
  console.onInterrupt = () => ending.exit(130)
  process.stdin.on('end', () => ending.exit(129))
  try {
    console.follow(project)
    transcript.block(welcomeRows(project, console))
    await askOpeningQuestions(project, run, {converse, transcript, signal: ending.signal})
    runtime = await openRuntime(host, run, warn, {project})
    console.follow(project)
    await new Repl(console, ending, runtime, await openTable(runtime, warn), images).run(prompt)
  } catch (error) {
    if (!ending.signal.aborted) throw error
  } finally {
    console.close()
    await runtime?.close('prompt_input_exit')
    if (runtime?.session.messages.length) transcript.notice(farewell(runtime.session))
    console.screen.close()
  }
  return ending.code
}
