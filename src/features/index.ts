import type {Feature} from '../engine/registry.js'
import {files} from './files/index.js'
import {goals} from './goals/index.js'
import {mcp} from './mcp/index.js'
import {memory} from './memory/index.js'
import {outputStyles} from './output-styles/index.js'
import {search} from './search/index.js'
import {sessions} from './sessions/index.js'
import {shell} from './shell/index.js'
import {skills} from './skills/index.js'
import {subAgents} from './sub-agents/index.js'
import {todos} from './todos/index.js'
import {web} from './web/index.js'

/** Everything that ships, in the order of its tools and prompt sections. */
export const FEATURES: readonly Feature[] = [
  files,
  search,
  shell,
  web,
  todos,
  subAgents,
  sessions,
  memory,
  skills,
  outputStyles,
  goals,
  mcp,
]
