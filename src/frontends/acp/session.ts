import type {
  AgentContext,
  ContentBlock,
  PromptResponse,
  SessionModeState,
  SessionUpdate,
} from '@agentclientprotocol/sdk'
import type {CommandTable} from '../../core/commands.js'
import {CcError, UsageError} from '../../core/errors.js'
import type {Channel, Outcome} from '../../core/events.js'
import {MODES, type Mode} from '../../core/permissions.js'
import type {StopReason} from '../../core/provider.js'
import type {RunOptions} from '../../core/run-options.js'
import {parseSlashLine} from '../../core/slash-line.js'
import type {Conversation} from '../../engine/conversation.js'
import {openConversation, type Setup} from '../../engine/open.js'
import {objectionTo, parseMode} from '../../engine/permissions/index.js'
import {enterWorktree} from '../../features/worktrees/index.js'
import type {Isolation} from '../../features/worktrees/isolation.js'
import {EditorApprover} from './approver.js'
import {promptOf} from './input.js'
import {aside, type Drawing, fenced, historyOf, said, updatesOf} from './updates.js'

const MODE_WORDS: Record<Mode, {name: string; description: string}> = {
  plan: {name: 'Plan', description: 'Reads, and changes nothing'},
  default: {name: 'Default', description: 'Asks before edits and commands'},
  acceptEdits: {name: 'Accept edits', description: 'Edits files and runs ordinary commands without asking'},
  workspace: {name: 'Workspace', description: 'Also runs inline code, and deletes what can be brought back'},
  bypassPermissions: {name: 'Bypass permissions', description: 'Asks only for ask rules and credentials'},
}

function responseOf({ending, failure}: Outcome, lastStop: StopReason | undefined): PromptResponse {
  if (ending === 'success') return {stopReason: 'end_turn'}
  if (ending === 'interrupted') return {stopReason: 'cancelled'}
  if (ending === 'max_turns') return {stopReason: 'max_turn_requests'}
  if (ending === 'error' && (lastStop === 'refusal' || lastStop === 'max_tokens')) return {stopReason: lastStop}
  throw new CcError(failure)
}

/** One conversation in an editor. */
export class EditorSession {
  readonly id: string
  private turn: {controller: AbortController; over: Promise<unknown>} | undefined

  static async open({setup, run}: {setup: Setup; run: RunOptions}, client: AgentContext): Promise<EditorSession> {
    const warnings: string[] = []
    const warn = (text: string): void => void warnings.push(text)
    const isolation = await enterWorktree(setup, run, {fresh: false, warn})
    let conversation: Conversation | undefined
    try {
      conversation = await openConversation(setup, isolation?.options ?? run, warn)
      return new EditorSession(conversation, await conversation.commands(), client, warnings, isolation)
    } catch (error) {
      await conversation?.close()
      await isolation?.finish()
      throw error
    }
  }

  /** `warnings` are those from outside a prompt, which wait for one to be shown in. */
  private constructor(
    private readonly conversation: Conversation,
    private readonly table: CommandTable,
    private readonly client: AgentContext,
    private readonly warnings: string[],
    private readonly isolation: Isolation | undefined,
  ) {
    this.id = conversation.session.id
  }

  get isEmpty(): boolean {
    return this.conversation.session.id === this.id && this.conversation.session.messages.length === 0
  }

  get modes(): SessionModeState {
    const {mode: currentModeId, project} = this.conversation
    const available = MODES.filter((mode) => !objectionTo(mode, project.settings))
    return {currentModeId, availableModes: available.map((id) => ({id, ...MODE_WORDS[id]}))}
  }

  setMode(name: string): void {
    this.conversation.setMode(parseMode(name))
  }

  announceCommands(): void {
    const availableCommands = this.table
      .list()
      .filter(({hidden, terminalOnly}) => !hidden && !terminalOnly)
      .map(({name, description, usage}) => ({name, description, input: usage ? {hint: usage} : null}))
    this.send({sessionUpdate: 'available_commands_update', availableCommands})
  }

  replay(): void {
    for (const update of historyOf(this.conversation.session.messages, this.drawing)) this.send(update)
    this.showWarnings()
  }

  async prompt(blocks: readonly ContentBlock[], requestSignal: AbortSignal): Promise<PromptResponse> {
    // An editor may send the next prompt right behind its cancellation of the last.
    if (this.turn?.controller.signal.aborted) await this.turn.over
    if (this.turn) throw new UsageError('This session is still working on a prompt. Wait for it, or cancel it.')
    const controller = new AbortController()
    const response = this.respond(blocks, AbortSignal.any([controller.signal, requestSignal]))
    const finish = (): void => {
      this.turn = undefined
    }
    this.turn = {controller, over: response.then(finish, finish)}
    return response
  }

  cancel(): void {
    this.turn?.controller.abort()
  }

  async close(): Promise<void> {
    this.cancel()
    await this.turn?.over
    await this.conversation.close()
    await this.isolation?.finish()
  }

  private get drawing(): Drawing {
    const {workspace, catalog} = this.conversation.project
    return {cwd: workspace.cwd, tools: catalog.tools}
  }

  private async respond(blocks: readonly ContentBlock[], signal: AbortSignal): Promise<PromptResponse> {
    const {conversation} = this
    const modeBefore = conversation.mode
    let lastStop: StopReason | undefined
    const channel: Channel = {
      signal,
      approver: new EditorApprover(this.client, this.id, this.drawing),
      emit: (event) => {
        if (event.type === 'reply' && !event.subAgent) lastStop = event.stop
        for (const update of updatesOf(event, this.drawing)) this.send(update)
      },
    }
    this.showWarnings()
    try {
      const outcome = await this.answer(blocks, channel)
      signal.throwIfAborted()
      return responseOf(outcome, lastStop)
    } catch (error) {
      if (signal.aborted) return {stopReason: 'cancelled'}
      throw error
    } finally {
      this.showWarnings()
      if (conversation.mode !== modeBefore)
        this.send({sessionUpdate: 'current_mode_update', currentModeId: conversation.mode})
    }
  }

  private async answer(blocks: readonly ContentBlock[], channel: Channel): Promise<Outcome> {
    const {conversation, table} = this
    const {text: typed, ...attached} = promptOf(blocks, conversation)
    if (table.find(parseSlashLine(typed)?.name ?? '')?.terminalOnly)
      throw new UsageError('That command works only in a terminal. Run "cc agent" for it.')
    const outcome = await conversation.send({typed, ...attached}, channel, ({text}) => {
      if (text) this.send(said(fenced(text)))
      if (table.isCommand(typed)) this.announceCommands()
    })
    return outcome ?? {ending: 'success', text: ''}
  }

  private showWarnings(): void {
    for (const text of this.warnings.splice(0)) this.send(aside(text))
  }

  /** A failure means that the editor has gone, which ends the session anyway. */
  private send(update: SessionUpdate): void {
    this.client.notify('session/update', {sessionId: this.id, update}).catch(() => {})
  }
}
