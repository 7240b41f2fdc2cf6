import {object, STRING} from '../../core/tool-schema.js'
import {agentNamesOf} from '../../engine/agent/index.js'
import {featureTool} from '../../engine/registry.js'

const DEFAULT_AGENT_TYPE = 'general'

const typeOf = (input: {subagent_type?: string}): string => input.subagent_type || DEFAULT_AGENT_TYPE

export const spawnSubAgent = featureTool({
  name: 'spawn_sub_agent',
  description:
    'Hand a self-contained task to a sub-agent and get its final report. It sees only your prompt. Several in one reply run at once. Types: explorer (read-only search), general (default).',
  summary: 'Hands a task to a [sub-agent](sub-agents.md)',
  schema: object({prompt: {...STRING, minLength: 1}}, {subagent_type: STRING}),
  family: 'agent',
  oldClaudeNames: ['Task'],
  sample: {subagent_type: DEFAULT_AGENT_TYPE, prompt: 'Say hello'},
  effects: (input, {conversation}) =>
    (conversation ? agentNamesOf(conversation.project, typeOf(input)) : [typeOf(input)]).map((type) => ({
      kind: 'agent',
      type,
    })),
  // Models that know Claude Code add a short `description`.
  subject: (input) => `${typeOf(input)}: ${input.description ?? input.prompt}`,
  async run(input, {runSubAgent}) {
    const {text, failure} = await runSubAgent({type: typeOf(input), prompt: input.prompt})
    if (failure === undefined) return {text}
    return {text: `The sub-agent did not finish. ${failure}${text && `\nIts last words: ${text}`}`, isError: true}
  },
})
