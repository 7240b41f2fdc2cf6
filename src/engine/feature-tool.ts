import type {JsonObject} from '../core/json.js'
import type {CallPart, Effect, FileChange, Tool, ToolContext, ToolOutput} from '../core/tool.js'
import type {ToolDescription, ToolScope} from '../core/tool-description.js'
import type {InputOf, Schema} from '../core/tool-schema.js'
import type {Conversation} from './conversation.js'

/** A dry run has no conversation. */
export interface CallScope extends ToolScope {
  conversation?: Conversation
}

export interface CallContext extends ToolContext, ToolScope {
  conversation: Conversation
}

/** A tool as a feature registers it. Every run loads it, so `run` and `preview` import what is heavy. */
export interface FeatureTool<Input = JsonObject>
  extends ToolDescription<Input>,
    Pick<Tool<Input>, 'subject' | 'standsIn'> {
  effects(input: Input, scope: CallScope): Effect[]
  parts?(input: Input, scope: CallScope): CallPart[]
  previewParts?(input: Input, context: CallContext): Promise<(FileChange | undefined)[]>
  preview?(input: Input, context: CallContext): Promise<FileChange | undefined>
  run(input: Input, context: CallContext): Promise<ToolOutput>
}

/** Types a tool's methods by its schema, then forgets that type so that tools can share a list. */
export function featureTool<const Of extends Schema, Input = InputOf<Of>>(
  tool: FeatureTool<NoInfer<Input>> & {schema: Of},
): FeatureTool {
  return tool as FeatureTool
}

function bind(tool: FeatureTool, conversation: Conversation): Tool {
  const bound = {conversation, home: conversation.project.host.places.home}
  const {parts, previewParts} = tool
  return {
    ...tool,
    parts: parts && ((input, workspace) => parts(input, {...bound, workspace})),
    previewParts: previewParts && ((input, context) => previewParts(input, {...context, ...bound})),
    effects: (input, workspace) => tool.effects(input, {...bound, workspace}),
    preview: async (input, context) => tool.preview?.(input, {...context, ...bound}),
    run: async (input, context) => tool.run(input, {...context, ...bound}),
  }
}

/** The registered tools as one conversation runs them. A bare description belongs to a tool that an extension adds. */
export function bindTools(tools: readonly ToolDescription[], conversation: Conversation): Tool[] {
  return tools
    .filter((tool): tool is FeatureTool => 'run' in tool)
    .filter(
      ({needsUser}) =>
        !needsUser ||
        conversation.options.interactive ||
        conversation.options.programAnswers === 'approvals and questions',
    )
    .map((tool) => bind(tool, conversation))
}
