import type {Tool} from '../../core/tool.js'

/** The tools as one model is offered them: a stand-in takes its original's place, or is left out. */
export function offeredTo(model: string, tools: readonly Tool[]): Tool[] {
  return tools
    .filter(({standsIn}) => !standsIn)
    .map((tool) => tools.find(({standsIn}) => standsIn?.for === tool.name && standsIn.models?.test(model)) ?? tool)
}
