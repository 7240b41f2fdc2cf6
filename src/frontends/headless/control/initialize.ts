// The `initialize` request, in which the Claude Agent SDK sends the options that have no flag.
import {UsageError} from '../../../core/errors.js'
import type {CallbackHook} from '../../../core/hooks.js'
import {isJsonObject, type JsonObject} from '../../../core/json.js'
import type {HostedServer, RunOptions} from '../../../core/run-options.js'
import {listAgentTypes} from '../../../engine/agent/index.js'
import type {Conversation} from '../../../engine/conversation.js'
import {checkAgents} from '../../../features/jobs/index.js'
import {loadSkills} from '../../../features/skills/index.js'
import type {Peer} from './peer.js'

const HONOURED = ['subtype', 'hooks', 'sdkMcpServers', 'systemPrompt', 'appendSystemPrompt', 'agents', 'jsonSchema']
/** These ask for what we do anyway, or only describe the program. */
const NEEDLESS = [
  'agentSdkVersion',
  'sdkMcpServerManifests',
  'excludeDynamicSections',
  'forwardSubagentText',
  'forwardNestedSubagentToolCalls',
  'systemPromptSnapshot',
  'supportedDialogKinds',
  'perTaskStopAffordance',
]
/** Going without these changes nothing that the agent does. */
const COSMETIC = ['title', 'promptSuggestions', 'agentProgressSummaries', 'sdkMcpServerConfigs']
const CACHE_BOUNDARY = '__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__'

const listOf = (value: unknown): unknown[] => [value ?? []].flat()

/** Any other field may be a guard, so it stops the run. */
export function checkFields(request: JsonObject, warn: (text: string) => void): void {
  const asked = Object.keys(request).filter((key) => request[key] && ![...HONOURED, ...NEEDLESS].includes(key))
  const refused = asked.filter((key) => !COSMETIC.includes(key))
  if (refused.length > 0)
    throw new UsageError(`cc cannot honour ${refused.join(', ')}, so nothing was run. Leave that out of the options.`)
  for (const key of asked) warn(`The option ${key} has no effect in cc.`)
}

function hooksOf(hooks: unknown, peer: Peer): CallbackHook[] {
  const malformed = new UsageError('"hooks" must map each event to a list of {matcher, hookCallbackIds}. Correct it.')
  if (!isJsonObject(hooks)) throw malformed
  return Object.entries(hooks).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group) => {
      if (!isJsonObject(group) || !Array.isArray(group.hookCallbackIds)) throw malformed
      return group.hookCallbackIds.map(
        (id): CallbackHook => ({
          event,
          name: String(id),
          matcher: group.matcher ? String(group.matcher) : undefined,
          timeoutSeconds: Number(group.timeout) || undefined,
          onFailure: (['block', 'continue'] as const).find((word) => word === group.onFailure),
          call: (input, signal) =>
            peer.ask({subtype: 'hook_callback', callback_id: id, input, tool_use_id: input.tool_use_id}, signal),
        }),
      )
    }),
  )
}

function hostedServer(name: string, peer: Peer): HostedServer {
  return {
    name,
    exchange: async (message) => (await peer.ask({subtype: 'mcp_message', server_name: name, message})).mcp_response,
  }
}

/** The run's options as the request changes them. */
export function optionsOf(request: JsonObject, run: RunOptions, peer: Peer): Partial<RunOptions> {
  const joined = (value: unknown): string | undefined =>
    listOf(value)
      .filter((part) => part && part !== CACHE_BOUNDARY)
      .join('\n\n') || undefined
  const named = listOf(request.sdkMcpServers).map(String)
  return {
    hooks: hooksOf(request.hooks ?? {}, peer),
    hostedServers: named.map((name) => hostedServer(name, peer)),
    // The SDK sends an empty prompt when the program gives none.
    systemPrompt: joined(request.systemPrompt) ?? run.systemPrompt,
    appendSystemPrompt: joined([run.appendSystemPrompt, request.appendSystemPrompt]),
    agents: {...run.agents, ...(isJsonObject(request.agents) && checkAgents(request.agents))},
  }
}

export async function capabilitiesOf(conversation: Conversation): Promise<JsonObject> {
  const {model, provider} = conversation.models.choice
  const commands = (await conversation.commands()).list().filter(({hidden, terminalOnly}) => !hidden && !terminalOnly)
  return {
    commands: commands.map(({name, description, usage = ''}) => ({name, description, argumentHint: usage})),
    agents: listAgentTypes(conversation.project).types.map(({name, description, model}) => ({
      name,
      description,
      model,
    })),
    models: [{value: model, displayName: model, description: `From ${provider}`}],
    output_style: conversation.options.outputStyle ?? 'default',
    available_output_styles: [],
    account: {},
    hooks_applied: true,
    hook_on_failure_supported: true,
  }
}

/** What the SDK's typings promise of the first message, beyond what stream-json always has. */
export function sdkAnnouncementOf({project, models, options}: Conversation): JsonObject {
  const usesVariable = models.keys.includes(project.env.ANTHROPIC_API_KEY ?? '')
  return {
    apiKeySource: usesVariable && models.choice.provider === 'anthropic' ? 'ANTHROPIC_API_KEY' : 'none',
    claude_code_version: project.host.version,
    output_style: options.outputStyle ?? 'default',
    skills: loadSkills(project).skills.map(({name}) => name),
  }
}
