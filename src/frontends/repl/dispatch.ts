import {splitArguments} from '../../config/placeholders.js'
import type {Channel, Outcome} from '../../core/events.js'
import type {PromptInput} from '../../core/prompt-input.js'
import {parseSlashLine} from '../../core/slash-line.js'
import {failedOutcome} from '../../engine/agent/agent.js'
import type {SlashOutcome, SlashTable} from '../../engine/commands/types.js'
import type {Runtime} from '../../engine/conversation.js'
import {upgradeNotice} from '../../platform/upgrade.js'
import type {Transcript} from './view/transcript.js'

/** A pasted document may begin with a Markdown image or heading, which is neither of these. */
export function prefixOf(line: string): 'shell' | 'note' | undefined {
  if (/^!(?!\[[^ [])/.test(line)) return 'shell'
  return /^#( [^\n]*)?$/.test(line) ? 'note' : undefined
}

export interface DispatchParts {
  runtime: Runtime
  table: SlashTable
  transcript: Transcript
  /** They go with the first prompt. */
  images: string[]
  /** Does what only the front end can, before the command's text is shown. */
  carryOut(outcome: SlashOutcome): void | Promise<void>
}

/** Sends a line where it belongs: to the shell, the notes, the slash table or the model. */
export class Dispatcher {
  /** Whether any run of the agent has failed. */
  hasFailed = false

  constructor(private readonly parts: DispatchParts) {}

  /** Never rejects: whatever goes wrong is shown. */
  async run(line: string, channel: Channel): Promise<void> {
    const {transcript, runtime} = this.parts
    transcript.cwd = runtime.project.workspace.cwd
    try {
      await this.route(line, channel)
      transcript.rest()
    } catch (error) {
      transcript.rest()
      this.showFailure(failedOutcome(error, channel.signal))
    }
  }

  /** Runs the SessionStart hooks. */
  async announce(channel: Channel): Promise<void> {
    await this.parts.runtime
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
    await this.route(line, channel).catch((error) => this.showFailure(failedOutcome(error, channel.signal)))
  }

  private async route(line: string, channel: Channel): Promise<void> {
    const {runtime, table, transcript} = this.parts
    const prefix = prefixOf(line)
    if (prefix === 'shell') return this.runShell(line.slice(1).trim(), channel)
    if (prefix === 'note') {
      const {rememberNote} = await import('../../features/memory/cc-md.js')
      return transcript.say(await rememberNote(runtime.project, runtime.session.state, line.slice(1)))
    }
    if (!line.trimStart().startsWith('/') || !table.isCommand(line))
      return this.prompt({text: line, references: line}, channel)
    const outcome = await table.run(line, runtime, channel)
    await this.parts.carryOut(outcome)
    transcript.say(outcome.text ?? '')
    if (outcome.outcome) this.report(outcome.outcome)
    if (outcome.prompt) await this.prompt(outcome.prompt, channel)
  }

  private async runShell(command: string, channel: Channel): Promise<void> {
    const {runtime, transcript} = this.parts
    if (command === '') return transcript.say('Type a command after the !, as in: ! git status')
    transcript.activity = 'Running'
    transcript.shellOutput(await runtime.runUserShell(command, channel))
  }

  private async prompt(input: PromptInput, channel: Channel): Promise<void> {
    const {runtime, images} = this.parts
    this.report(await runtime.prompt({...input, images: [...images.splice(0), ...(input.images ?? [])]}, channel))
  }

  private report(outcome: Outcome): void {
    this.parts.transcript.rest()
    if (outcome.ending === 'success') return
    this.hasFailed = true
    this.showFailure(outcome)
  }

  private showFailure({ending, failure = 'It failed, and gave no reason.'}: Outcome): void {
    const {transcript, runtime} = this.parts
    if (ending === 'interrupted') return void transcript.notice(failure)
    transcript.fail(failure)
    // An upgrade removes the code that is loaded late, which can fail in any guise.
    const upgrade = upgradeNotice(runtime.project.host)
    if (upgrade && upgrade !== failure) transcript.warn(upgrade)
  }
}
