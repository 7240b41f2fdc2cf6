import type {Outcome} from '../../core/events.js'
import {defineTool, type Tool, type ToolContext} from '../../core/tool.js'

export const DEFAULT_AGENT_TYPE = 'general'

interface Input {
  prompt: string
  subagent_type?: string
  description?: string
}

export type Spawn = (task: {type: string; prompt: string}, context: ToolContext) => Promise<Outcome>

export function spawnSubAgentTool(spawn: Spawn): Tool {
  return defineTool<Input>({
    name: 'spawn_sub_agent',
    description:
      'Hand a self-contained task to a sub-agent and get its final report. It sees only your prompt. Several in one reply run at once. Types: explorer (read-only search), general (default).',
    schema: {
      type: 'object',
      properties: {prompt: {type: 'string', minLength: 1}, subagent_type: {type: 'string'}},
      required: ['prompt'],
    },
    effects: (input) => [{kind: 'agent', type: input.subagent_type || DEFAULT_AGENT_TYPE}],
    subject: (input) => `${input.subagent_type || DEFAULT_AGENT_TYPE}: ${input.description ?? input.prompt}`,
    async run(input, context) {
      const {text, failure} = await spawn(
        {type: input.subagent_type || DEFAULT_AGENT_TYPE, prompt: input.prompt},
        context,
      )
      if (failure === undefined) return {text}
      return {text: `The sub-agent did not finish. ${failure}${text && `\nIts last words: ${text}`}`, isError: true}
    },
  })
}
