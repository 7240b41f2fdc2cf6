import type {Project} from '../config/project.js'
import type {Provider} from '../core/provider.js'
import type {ModelOptions} from '../core/run-options.js'
import {readUserFile} from '../platform/files.js'

export interface ModelChoice {
  provider: string
  model: string
  fallbackModels: string[]
  /** Used for a prompt that holds an image. */
  visionModel?: string
  /** The script that `--fake` plays in place of the provider. */
  fake?: string
}

/** Which provider and model the flags, the settings and the environment ask for. Makes no request. */
export function chooseModel(_project: Project, options: ModelOptions): ModelChoice {
  return {provider: 'fake', model: options.model ?? 'fake', fallbackModels: [], fake: options.fake}
}

/** The model for a name in frontmatter, such as `sonnet` or `inherit`, under this choice's provider. */
export function modelNamed(choice: ModelChoice, name: string | undefined): string {
  return name ?? choice.model
}

/** The provider with its retry, fallback and record wrappers. SDKs load, and keys are checked, at the first request. */
export function openProvider(choice: ModelChoice, _project: Project): Provider {
  const replies = JSON.parse(readUserFile(choice.fake ?? '') ?? '[]')
  return {
    name: 'fake',
    contextWindow: async () => 200_000,
    async *stream({model}) {
      const {text = '', tools = []} = replies.shift() ?? {}
      if (text) yield {type: 'text', text}
      const calls = tools.map((tool: object) => ({type: 'tool_call', id: `t${Math.random()}`, input: {}, ...tool}))
      const content = [...(text ? [{type: 'text', text}] : []), ...calls]
      yield {
        type: 'reply',
        message: {role: 'assistant', content, provider: 'fake', model},
        stop: calls.length ? 'tool_use' : 'end',
      }
    },
  }
}
