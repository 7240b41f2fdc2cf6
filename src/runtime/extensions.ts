import type {Project} from '../config/project.js'
import type {Extension} from '../core/extension.js'
import type {RunOptions} from '../core/run-options.js'
import {goalExtension} from '../memory/goals.js'
import {memoryExtension} from '../memory/index.js'
import {outputStyleExtension} from '../memory/output-styles.js'
import {skillsExtension} from '../skills/index.js'
import {agentTypesExtension} from './agent-types.js'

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
