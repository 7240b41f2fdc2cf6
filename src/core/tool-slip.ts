import {isSlipOf} from './slip.js'
import {claudeNameOf} from './tool-description.js'
import type {ToolIndex} from './tool-index.js'
import {toolNameIn} from './tool-names.js'

/** Says so if an entry such as `Wrte(docs/**)` is a slip of a tool's name. Other unknown names may be another agent's. */
export function misspeltTool(entry: string, tools: ToolIndex): string | undefined {
  const typed = toolNameIn(entry).trim()
  if (typed.includes('*') || tools.find(typed)) return undefined
  const meant = tools.all
    .flatMap((tool) => [claudeNameOf(tool), tool.name])
    .find((name) => isSlipOf(typed.toLowerCase(), name.toLowerCase()))
  return meant && `There is no tool "${typed}", so it restricts nothing. Did you mean ${meant}?`
}
