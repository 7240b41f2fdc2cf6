import type {Feature} from '../engine/registry.js'
import {batch} from './batch/index.js'
import {compaction} from './compaction/index.js'
import {cost} from './cost/index.js'
import {display} from './display/index.js'
import {doctor} from './doctor/index.js'
import {files} from './files/index.js'
import {folders} from './folders/index.js'
import {goals} from './goals/index.js'
import {help} from './help/index.js'
import {hooks} from './hooks/index.js'
import {jobs} from './jobs/index.js'
import {loop} from './loop/index.js'
import {macros} from './macros/index.js'
import {mcp} from './mcp/index.js'
import {memory} from './memory/index.js'
import {models} from './models/index.js'
import {orientation} from './orientation/index.js'
import {outputStyles} from './output-styles/index.js'
import {permissions} from './permissions/index.js'
import {plan} from './plan/index.js'
import {search} from './search/index.js'
import {sessions} from './sessions/index.js'
import {settings} from './settings/index.js'
import {shell} from './shell/index.js'
import {sideQuestions} from './side-questions/index.js'
import {skills} from './skills/index.js'
import {subAgents} from './sub-agents/index.js'
import {teams} from './teams/index.js'
import {todos} from './todos/index.js'
import {undo} from './undo/index.js'
import {web} from './web/index.js'
import {worktrees} from './worktrees/index.js'

/** Everything that ships, in the order of its tools and prompt sections. */
export const FEATURES: readonly Feature[] = [
  help,
  files,
  search,
  shell,
  web,
  todos,
  jobs,
  subAgents,
  sessions,
  orientation,
  memory,
  skills,
  outputStyles,
  goals,
  mcp,
  undo,
  models,
  permissions,
  hooks,
  settings,
  doctor,
  folders,
  compaction,
  cost,
  display,
  plan,
  teams,
  sideQuestions,
  worktrees,
  loop,
  batch,
  macros,
]
