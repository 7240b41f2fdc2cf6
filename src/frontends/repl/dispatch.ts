import {splitArguments} from '../../config/placeholders.js'
import type {CommandTable, SlashOutcome} from '../../core/commands.js'
import type {Channel, Outcome} from '../../core/events.js'
import {failedOutcome} from '../../core/events.js'
import {parseSlashLine, shortcutOf} from '../../core/slash-line.js'
import type {Conversation} from '../../engine/conversation.js'
import {upgradeNotice} from '../../platform/upgrade.js'
import type {Scrollback} from './view/scrollback.js'

export interface DispatchParts {
  conversation: Conversation
  table: CommandTable
  scrollback: Scrollback
  /** They go with the first prompt. */
  images: string[]
  draggedIn?(line: string): string[]
  /** Does what only the front end can, before the command's text is shown. */
  carryOut(outcome: SlashOutcome): void | Promise<void>
}

/** Hands the user's lines to the conversation, and shows how each ended. */
export class Dispatcher {
  /** Whether any run of the agent has failed. */
  hasFailed = false

  constructor(private readonly parts: DispatchParts) {}

  /** Never rejects: whatever goes wrong is shown. */
  async run(line: string, channel: Channel): Promise<void> {
    const {scrollback, conversation} = this.parts
    scrollback.cwd = conversation.project.workspace.cwd
    try {
      await this.send(line, channel)
      scrollback.rest()
    } catch (error) {
      scrollback.rest()
      this.showFailure(failedOutcome(error, channel.signal))
    }
  }

  /** Runs the SessionStart hooks. */
  async announce(channel: Channel): Promise<void> {
    await this.parts.conversation
      .announceSession(channel)
      .catch((error) => this.showFailure(failedOutcome(error, channel.signal)))
  }

  /** Whether a line only looks at or steers the work in progress. */
  runsAtOnce(line: string): boolean {
    const parsed = parseSlashLine(line)
    return (parsed && this.parts.table.find(parsed.name)?.runsAtOnce?.(splitArguments(parsed.args))) === true
  }

  /** Runs such a line, and leaves that work's output open. */
  async runBeside(line: string, channel: Channel): Promise<void> {
    await this.send(line, channel).catch((error) => this.showFailure(failedOutcome(error, channel.signal)))
  }

  private async send(typed: string, channel: Channel): Promise<void> {
    const {conversation, scrollback, images, draggedIn, carryOut} = this.parts
    if (shortcutOf(typed) === 'shell') scrollback.activity = 'Running'
    const line = {typed, images: [...images], dragged: draggedIn?.(typed), shortcuts: true}
    let isTurn = false
    const outcome = await conversation.send(line, channel, async (routed) => {
      isTurn = routed.prompt !== undefined
      if (isTurn) images.length = 0
      await carryOut(routed)
      if (routed.shellOutput) scrollback.shellOutput(routed.shellOutput)
      if (routed.text) scrollback.say(routed.text)
    })
    if (outcome) this.report(outcome)
    if (!isTurn || outcome?.ending !== 'success') return
    const next = await conversation.afterTurn(channel)
    if (next?.text) scrollback.say(next.text)
    if (next?.outcome) this.report(next.outcome)
  }

  private report(outcome: Outcome): void {
    this.parts.scrollback.rest()
    if (outcome.ending === 'success') return
    this.hasFailed = true
    this.showFailure(outcome)
  }

  private showFailure({ending, failure = 'It failed, and gave no reason.'}: Outcome): void {
    const {scrollback, conversation} = this.parts
    if (ending === 'interrupted') return void scrollback.notice(failure)
    scrollback.fail(failure)
    // An upgrade removes the code that is loaded late, which can fail in any guise.
    const upgrade = upgradeNotice(conversation.project.host)
    if (upgrade && upgrade !== failure) scrollback.warn(upgrade)
  }
}
