import {UsageError} from '../../../core/errors.js'
import {type JsonObject, valueAt} from '../../../core/json.js'
import type {RunOptions} from '../../../core/run-options.js'
import type {Conversation} from '../../../engine/conversation.js'
import {parseMode} from '../../../engine/permissions/index.js'
import {connectionsOf} from '../../../features/mcp/index.js'

const isDontAsk = (mode: unknown): boolean => String(mode).toLowerCase() === 'dontask'

/** What the program may change or look up while its conversation is open. */
export class Controls {
  /** The rules that the gate reads, which an approval may add to. */
  readonly rules: {approvedTools: string[]; disallowedTools: string[]}
  /** In the mode `dontAsk`, the program is not asked. */
  neverAsks: boolean
  private firstModel: string | undefined

  constructor(
    private readonly run: RunOptions,
    private readonly mayBypass: boolean,
  ) {
    this.rules = {approvedTools: [...(run.approvedTools ?? [])], disallowedTools: [...(run.disallowedTools ?? [])]}
    this.neverAsks = isDontAsk(run.permissionMode)
  }

  serve(request: JsonObject, conversation: Conversation): JsonObject | undefined {
    const {models} = conversation
    switch (request.subtype) {
      case 'set_model': {
        this.firstModel ??= models.choice.model
        const {model} = request
        return void models.select({model: typeof model === 'string' && model !== 'default' ? model : this.firstModel})
      }
      case 'set_permission_mode':
        return void this.setMode(String(request.mode), conversation)
      case 'set_max_thinking_tokens': {
        const budgetTokens = Number(request.max_thinking_tokens) || undefined
        const level = budgetTokens ? 'on' : undefined
        models.thinking =
          request.max_thinking_tokens === null ? {...this.run.thinking} : {...models.thinking, level, budgetTokens}
        return undefined
      }
      case 'mcp_status':
        return {mcpServers: conversation.use(connectionsOf).servers()}
      default:
        throw new UsageError(
          `cc has no control request "${request.subtype}". It has initialize, interrupt, set_model, ` +
            'set_permission_mode, set_max_thinking_tokens and mcp_status.',
        )
    }
  }

  updatePermissions({type, mode, behavior, rules, destination}: JsonObject, conversation: Conversation): void {
    const isForThisRun = destination === 'session' || destination === 'cliArg'
    const list = {allow: this.rules.approvedTools, deny: this.rules.disallowedTools}[String(behavior)]
    if (isForThisRun && type === 'setMode') this.setMode(String(mode), conversation)
    else if (isForThisRun && type === 'addRules' && list) {
      for (const rule of [rules].flat()) {
        const [tool, pattern] = [valueAt(rule, 'toolName'), valueAt(rule, 'ruleContent')]
        list.push(pattern ? `${tool}(${pattern})` : String(tool))
      }
      conversation.project.reload()
    } else
      throw new UsageError(
        `cc cannot honour the permission update ${type} for ${destination}. ` +
          'It takes setMode, and addRules that allow or deny, for the destination "session".',
      )
  }

  private setMode(name: string, conversation: Conversation): void {
    const mode = parseMode(name)
    const startedSo = this.run.permissionMode !== undefined && parseMode(this.run.permissionMode) === mode
    if (mode === 'bypassPermissions' && !this.mayBypass && !startedSo)
      throw new UsageError('Switching to bypassPermissions needs allowDangerouslySkipPermissions. Start with that set.')
    conversation.setMode(mode)
    this.neverAsks = isDontAsk(name)
  }
}
