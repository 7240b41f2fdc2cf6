import type {Project} from '../../../config/project.js'
import type {Session} from '../../../engine/sessions/index.js'
import {isInside} from '../../../platform/paths.js'
import {clean} from './clean.js'
import {type Look, wrap} from './rows.js'

export function welcomeRows({host, workspace: {cwd}}: Project, {theme, width}: Look): string[] {
  const {home} = host.places
  const folder = clean(isInside(home, cwd) ? `~${cwd.slice(home.length)}` : cwd)
  return [
    ...wrap(`${theme.bold(theme.accent('cc'))} ${host.version} in ${folder}`, width),
    ...wrap('Say what you want done, or type / for commands.', width).map(theme.dim),
  ]
}

export const farewell = ({id}: Session): string => `To go on: cc agent --resume ${id.slice(0, 8)}`
