import type {Project} from '../config/project.js'
import type {Extension} from '../core/extension.js'
import type {RunOptions} from '../core/run-options.js'
import {agentTypesExtension} from '../engine/agent/agent-types.js'
import {goalExtension} from './goals/goals.js'
import {memoryExtension} from './memory/extension.js'
import {outputStyleExtension} from './output-styles/styles.js'
import {skillsExtension} from './skills/extension.js'

/** The features that join every run, in the order of their tools and prompt sections. */
export function extensionsFor(
  project: Project,
  options: RunOptions,
  {mayRead, warn}: {mayRead(path: string): boolean; warn(text: string): void},
): Extension[] {
  return [
    memoryExtension(project, mayRead, warn),
    skillsExtension(project, warn),
    agentTypesExtension(project, warn),
    outputStyleExtension(project, options.outputStyle),
    goalExtension(project, warn),
  ]
}
