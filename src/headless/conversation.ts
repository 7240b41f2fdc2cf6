import {UsageError} from '../core/errors.js'
import type {Channel, Outcome} from '../core/events.js'
import type {PromptInput} from '../runtime/prompt-input.js'
import type {Runtime} from '../runtime/runtime.js'
import type {SlashTable} from '../slash/types.js'
import {type Conditions, runJob} from '../workflows/job.js'
import type {RunResult} from '../workflows/result.js'
import type {Output} from './output.js'
import {say, warn} from './trace.js'

export type OpenTable = (runtime: Runtime, warn: (text: string) => void) => Promise<SlashTable>

/** Only `typed` is read for slash commands and `@path`; `piped` is text. */
export interface Request extends Pick<PromptInput, 'images' | 'imageData'> {
  typed: string
  piped?: string
}

const joined = (...parts: (string | undefined)[]): string => parts.filter((part) => part?.trim()).join('\n\n')

/** Answers requests in one session, each with a result. */
export class Conversation {
  private table: Promise<SlashTable> | undefined

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: {output: Output; conditions: Conditions; openTable: OpenTable},
  ) {
    parts.output.sessionId = runtime.session.id
  }

  /** The first line of stream-json. */
  async announce(signal: AbortSignal): Promise<void> {
    const {project, models, gate, connections} = this.runtime
    const tools = (await this.runtime.offeredTools(signal)).map(({name}) => name)
    this.parts.output.line({
      type: 'system',
      subtype: 'init',
      cwd: project.workspace.cwd,
      provider: models.choice.provider,
      model: models.choice.model,
      permissionMode: gate.mode,
      tools,
      mcp_servers: connections.servers().map(({name, status}) => ({name, status})),
      slash_commands: (await this.slashTable())
        .list()
        .flatMap(({name, hidden, terminalOnly}) => (hidden || terminalOnly ? [] : [name])),
      version: project.host.version,
    })
  }

  async answer(request: Request, signal: AbortSignal): Promise<RunResult> {
    const {output, conditions} = this.parts
    const channel: Channel = {signal, approver: undefined, emit: (event) => output.event(event)}
    const result = await runJob(this.runtime, (inner) => this.start(request, inner), conditions, channel)
    output.sessionId = this.runtime.session.id
    return result
  }

  private async start({typed, piped, ...images}: Request, channel: Channel): Promise<PromptInput | Outcome> {
    const table = typed.trimStart().startsWith('/') ? await this.slashTable() : undefined
    if (!table?.isCommand(typed)) return {...images, text: joined(typed, piped), references: typed}

    const {text = '', prompt, outcome} = await table.run(typed, this.runtime, channel)
    if (prompt) {
      if (text) say(text)
      return {...images, ...prompt, text: joined(prompt.text, piped)}
    }
    if (outcome) return {...outcome, text: text || outcome.text}
    const {schema, verify} = this.parts.conditions
    if (schema || verify)
      throw new UsageError('--json-schema and --verify check the work of a model, and this command sends it no prompt.')
    return {ending: 'success', text}
  }

  private slashTable(): Promise<SlashTable> {
    this.table ??= this.parts.openTable(this.runtime, warn)
    return this.table
  }
}
