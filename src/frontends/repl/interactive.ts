import path from 'node:path'
import type {Approver} from '../../core/approver.js'
import type {CommandTable, SlashOutcome} from '../../core/commands.js'
import {messageOf} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {TODOS, type Todo} from '../../core/tool.js'
import type {Conversation} from '../../engine/conversation.js'
import {openConversation, openProject} from '../../engine/open.js'
import {shellsOf} from '../../features/shell/index.js'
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
/** After a turn this long, the user may well be looking elsewhere. */
const LONG_TURN_MS = 5000
const STATE_MARKS = {ready: '✓', working: '…', waiting: '?'}

/** A conversation at a terminal. */
class Repl {
  private readonly worker: Worker
  private readonly editor: Editor
  private readonly status: StatusBar
  private readonly dispatcher: Dispatcher
  private readonly approver: Approver
  private spinner?: NodeJS.Timeout
  private idle?: NodeJS.Timeout
  private state: keyof typeof STATE_MARKS = 'ready'
  private busySince = 0
  /** In the line that is being handled. */
  private hasAskedModel = false

  constructor(
    private readonly console: Console,
    private readonly ending: Ending,
    private readonly conversation: Conversation,
    private readonly table: CommandTable,
    images: string[],
  ) {
    const {screen, scrollback, converse} = console
    const {host, workspace} = conversation.project
    const redraw = (): void => screen.refresh()
    this.worker = new Worker(
      (line) => (signal) => this.work(line, signal),
      () => this.workChanged(),
    )
    this.status = new StatusBar(conversation, console, redraw)
    this.approver = createApprover({conversation, converse, scrollback, look: console, stop: () => this.worker.stop()})
    this.dispatcher = new Dispatcher({
      conversation,
      table,
      scrollback,
      images,
      draggedIn: (line) => this.editor.pastes.draggedIn(line),
      carryOut: (outcome) => this.carryOut(outcome),
    })
    const {suggest, warmUp} = suggestionsFor(conversation, table)
    setTimeout(() => warmUp().catch(() => {}), WARM_UP_MS)
    this.editor = new Editor({
      history: new History(host.places.ccHome, workspace.projectRoot, conversation.warn),
      suggest,
      width: () => console.width,
      usesVim: () => console.preferences.vim,
      onSubmit: (line, {afterTurn}) => this.submit(line, afterTurn),
      onChange: redraw,
      warn: conversation.warn,
    })
  }

  async run(firstPrompt: string | undefined): Promise<void> {
    const {console, editor, worker, status, ending, conversation} = this
    const parts = {console, editor, worker, status}
    const controls = new Controls(parts, conversation, () => ending.exit())
    console.onInterrupt = () => worker.stop()
    console.hasDraft = () => editor.draft.text !== ''
    console.onQuestion = () => this.showState()
    console.screen.compose = () =>
      composeFrame({
        ...parts,
        flash: controls.flash,
        usage: this.usageOf(editor.draft.text),
        todos: conversation.session.state.get<Todo[]>(TODOS) ?? [],
      })
    conversation.use(shellsOf).onEnd = (summary, failed) => {
      console.scrollback[failed ? 'warn' : 'notice'](conversation.hideKeys(summary))
      if (!worker.current) console.attention.alert('a background command has ended')
    }
    showRecap(conversation.session, console.scrollback)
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

  /** How the command that the draft begins with is used, until its first argument is typed. */
  private usageOf(draft: string): string | undefined {
    const name = /^\/(\S+) $/.exec(draft)?.[1]
    const usage = name && this.table.find(name)?.usage
    return usage && `/${name} ${usage}`
  }

  private submit(line: string, afterTurn: boolean): void {
    const {worker, dispatcher, conversation, console} = this
    if (worker.current && dispatcher.runsAtOnce(line)) {
      console.scrollback.echo(line)
      void dispatcher.runBeside(line, this.channel(this.ending.signal))
    } else if (worker.current && !afterTurn)
      void worker
        .steer(line, (withdrawal) =>
          conversation.steer({typed: line, shortcuts: true, dragged: this.editor.pastes.draggedIn(line)}, withdrawal),
        )
        .then((isTaken) => isTaken && console.scrollback.echo(line))
    else worker.add(line)
  }

  private async work(line: string, signal: AbortSignal): Promise<void> {
    const {console, conversation} = this
    if (this.ending.signal.aborted) return
    console.scrollback.echo(line)
    this.hasAskedModel = false
    await this.dispatcher.run(line, this.channel(signal))
    console.follow(conversation.project)
    if (console.preferences.statusLine) this.status.update()
  }

  private channel(signal: AbortSignal): Channel {
    const {scrollback, screen, theme} = this.console
    return {
      signal,
      approver: this.approver,
      emit: (event) => {
        this.hasAskedModel ||= event.type === 'request'
        // The grammars load while the model is still to answer.
        if (event.type === 'request' && theme.hasColour) scrollback.highlighter.load().catch(() => {})
        scrollback.event(event)
        screen.refreshSoon()
      },
    }
  }

  private workChanged(): void {
    const {screen} = this.console
    clearInterval(this.spinner)
    clearTimeout(this.idle)
    if (this.worker.current) this.spinner = setInterval(() => screen.refreshSoon(), SPINNER_MS)
    else if (this.conversation.session.messages.length > 0) this.idle = setTimeout(() => this.notifyIdle(), IDLE_MS)
    this.showState()
  }

  /** The title always says how things stand. A list that the user has just opened needs no alert. */
  private showState(): void {
    const {attention, question, screen} = this.console
    const state = question ? 'waiting' : this.worker.current ? 'working' : 'ready'
    if (state === 'waiting' && this.state !== state && this.hasAskedModel) attention.alert('a question is waiting')
    if (state === 'ready' && this.state !== state && performance.now() - this.busySince >= LONG_TURN_MS)
      attention.alert('the turn has ended')
    if (this.state === 'ready') this.busySince = performance.now()
    this.state = state
    attention.showTitle(`${STATE_MARKS[state]} cc ${state} · ${path.basename(this.conversation.project.workspace.cwd)}`)
    screen.refresh()
  }

  private notifyIdle(): void {
    this.conversation
      .notifyIdle(this.channel(this.ending.signal))
      .catch((error) => this.conversation.warn(messageOf(error)))
  }

  private async carryOut({exit, editorText, clipboard, conversationChanged}: SlashOutcome): Promise<void> {
    const {console, conversation, editor} = this
    console.follow(conversation.project)
    if (exit) this.ending.exit()
    if (conversationChanged) {
      console.screen.clear()
      console.scrollback.block(() => welcomeRows(conversation.project, console))
      showRecap(conversation.session, console.scrollback)
    }
    if (editorText !== undefined) editor.setText([editorText, editor.draft.text].filter(Boolean).join('\n'))
    if (clipboard !== undefined) {
      const {copyToClipboard} = await import('./terminal/clipboard.js')
      console.scrollback.say(await copyToClipboard(clipboard, conversation.project.host.env, true))
    }
  }
}

/** Resolves with the exit code. */
export async function runInteractive({setup, run, prompt, images, verbose}: ReplOptions): Promise<number> {
  const project = openProject(setup, run)
  const ending = new Ending()
  const console = new Console(setup.host.env, verbose)
  const {scrollback, converse} = console
  const warn = (text: string): void => scrollback.warn(text)
  let conversation: Conversation | undefined
  console.onInterrupt = () => ending.exit(130)
  process.stdin.on('end', () => ending.exit(129))
  try {
    console.follow(project)
    scrollback.block(() => welcomeRows(project, console))
    await askOpeningQuestions(setup, project, run, {converse, scrollback, signal: ending.signal})
    conversation = await openConversation(setup, run, warn, {project})
    console.follow(project)
    await new Repl(console, ending, conversation, await conversation.commands(), images).run(prompt)
  } catch (error) {
    if (!ending.signal.aborted) throw error
  } finally {
    console.close()
    await conversation?.close('prompt_input_exit')
    if (conversation?.session.messages.length) scrollback.notice(farewell(conversation.session))
    console.screen.close()
  }
  return ending.code
}
