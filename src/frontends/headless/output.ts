import {UsageError} from '../../core/errors.js'
import {type AgentEvent, failedOutcome} from '../../core/events.js'
import {newId} from '../../core/ids.js'
import type {JsonObject} from '../../core/json.js'
import {printable} from '../../core/text.js'
import type {ToolIndex} from '../../core/tool-index.js'
import {type RunResult, Tally} from '../../features/jobs/result.js'
import {describeKept} from '../../features/worktrees/index.js'
import {StreamJson} from './stream-json.js'
import {say, type TraceLevel, trace} from './trace.js'

export const OUTPUT_FORMATS = ['text', 'json', 'stream-json'] as const
export type OutputFormat = (typeof OUTPUT_FORMATS)[number]

export interface OutputOptions {
  format: OutputFormat
  verbose?: boolean
  partialMessages?: boolean
  /** Set for the Claude Agent SDK, which knows only Claude Code's lines and its names for these tools. */
  claudeTools?: ToolIndex
}

/** Stdout holds the result alone, or the event lines before it; everything else goes to stderr. */
export class Output {
  sessionId: string | null = null
  readonly format: OutputFormat
  readonly claudeTools: ToolIndex | undefined
  private readonly stream: StreamJson | undefined
  private readonly level: TraceLevel

  constructor({format, verbose, partialMessages = false, claudeTools}: OutputOptions) {
    this.format = format
    this.claudeTools = claudeTools
    this.stream = format === 'stream-json' ? new StreamJson(partialMessages, claudeTools) : undefined
    // Claude Code's consumers always pass --verbose with stream-json, where the lines already say it all.
    this.level = verbose && !this.stream ? 'verbose' : format === 'text' ? 'tools' : 'essential'
  }

  event(event: AgentEvent): void {
    trace(event, this.level)
    for (const line of this.stream?.linesOf(event) ?? []) this.line(line)
  }

  line(fields: JsonObject | RunResult, uuid = newId()): void {
    process.stdout.write(`${JSON.stringify({...fields, session_id: this.sessionId, uuid})}\n`)
  }

  /** Reports what stopped a run before it had a result of its own, and returns the exit code. */
  failure(error: unknown, signal = new AbortController().signal): number {
    this.result(new Tally().result(failedOutcome(error, signal), this.sessionId))
    return error instanceof UsageError ? error.exitCode : 1
  }

  /** Returns the exit code. */
  result(result: RunResult, {quiet = false} = {}): number {
    const permission_denials = result.permission_denials.map((denial) => ({
      ...denial,
      tool_name: this.claudeTools?.claudeNameOf(denial.tool_name) ?? denial.tool_name,
    }))
    if (this.format !== 'text') this.line({...result, permission_denials})
    else if (!result.is_error && result.result !== '') {
      const text = process.stdout.isTTY ? printable(result.result) : result.result
      process.stdout.write(text.endsWith('\n') ? text : `${text}\n`)
    } else if (result.last_reply && !quiet) say(result.last_reply)
    if (result.worktree) say(describeKept(result.worktree))
    if (result.is_error && !quiet) say(`cc: ${result.result}`)
    return result.is_error ? 1 : 0
  }
}
