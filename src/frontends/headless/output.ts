import type {AgentEvent} from '../../core/events.js'
import {newId} from '../../core/ids.js'
import type {JsonObject} from '../../core/json.js'
import {printable} from '../../core/text.js'
import type {RunResult} from '../../features/jobs/result.js'
import {StreamJson} from './stream-json.js'
import {say, type TraceLevel, trace} from './trace.js'

export const OUTPUT_FORMATS = ['text', 'json', 'stream-json'] as const
export type OutputFormat = (typeof OUTPUT_FORMATS)[number]

export interface OutputOptions {
  format: OutputFormat
  verbose?: boolean
  partialMessages?: boolean
}

/** Stdout holds the result alone, or the event lines before it; everything else goes to stderr. */
export class Output {
  sessionId: string | null = null
  readonly format: OutputFormat
  private readonly stream: StreamJson | undefined
  private readonly level: TraceLevel

  constructor({format, verbose, partialMessages = false}: OutputOptions) {
    this.format = format
    this.stream = format === 'stream-json' ? new StreamJson(partialMessages) : undefined
    // Claude Code's consumers always pass --verbose with stream-json, where the lines already say it all.
    this.level = verbose && !this.stream ? 'verbose' : format === 'text' ? 'tools' : 'essential'
  }

  event(event: AgentEvent): void {
    trace(event, this.level)
    for (const line of this.stream?.linesOf(event) ?? []) this.line(line)
  }

  line(fields: JsonObject | RunResult): void {
    process.stdout.write(`${JSON.stringify({...fields, session_id: this.sessionId, uuid: newId()})}\n`)
  }

  result(result: RunResult, {quiet = false} = {}): void {
    if (this.format !== 'text') this.line(result)
    else if (!result.is_error && result.result !== '') {
      const text = process.stdout.isTTY ? printable(result.result) : result.result
      process.stdout.write(text.endsWith('\n') ? text : `${text}\n`)
    } else if (result.last_reply && !quiet) say(result.last_reply)
    if (result.worktree) say(`The changes are in ${result.worktree.path}, on the branch ${result.worktree.branch}.`)
    if (result.is_error && !quiet) say(`cc: ${result.result}`)
  }
}
