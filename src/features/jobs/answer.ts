import {UsageError} from '../../core/errors.js'
import type {Channel, Outcome} from '../../core/events.js'
import type {JsonObject} from '../../core/json.js'
import type {PromptInput} from '../../core/prompt-input.js'
import {type Request, workOf} from '../../engine/commands/router.js'
import type {SlashTable} from '../../engine/commands/types.js'
import type {Runtime} from '../../engine/conversation.js'
import {type Conditions, runJob} from './job.js'
import type {RunResult} from './result.js'

export type OpenTable = (runtime: Runtime, warn: (text: string) => void) => Promise<SlashTable>

/** Answers requests in one session, each with a result. */
export class Conversation {
  private table: Promise<SlashTable> | undefined

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: {conditions: Conditions; openTable: OpenTable; warn(text: string): void},
  ) {}

  /** The first line of stream-json. */
  async announcement(signal: AbortSignal): Promise<JsonObject> {
    const {project, models, gate, connections} = this.runtime
    const tools = (await this.runtime.offeredTools(signal)).map(({name}) => name)
    return {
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
    }
  }

  /** Events and the result end up in CI logs and comments, so they hold no key. */
  async answer(request: Request, outer: Channel): Promise<RunResult> {
    const channel: Channel = {...outer, emit: (event) => outer.emit(this.withoutKeys(event))}
    const {runtime, parts} = this
    return this.withoutKeys(await runJob(runtime, (inner) => this.start(request, inner), parts.conditions, channel))
  }

  private withoutKeys<Value>(value: Value): Value {
    const json = JSON.stringify(value)
    const masked = this.runtime.models.hideKeys(json)
    return masked === json ? value : JSON.parse(masked)
  }

  private async start(request: Request, channel: Channel): Promise<PromptInput | Outcome> {
    const work = await workOf(request, {runtime: this.runtime, channel, table: () => this.slashTable()})
    const {schema, verify} = this.parts.conditions
    if ('isLocal' in work && (schema || verify))
      throw new UsageError('--json-schema and --verify check the work of a model, and this command sends it no prompt.')
    return work
  }

  private slashTable(): Promise<SlashTable> {
    this.table ??= this.parts.openTable(this.runtime, this.parts.warn)
    return this.table
  }
}
