import type {Project} from '../config/project.js'
import type {Sandbox} from '../core/shell.js'
import type {Tool} from '../core/tool.js'
import {Locator} from './files/locator.js'
import {fileTools} from './files/tools.js'
import {searchTools} from './search/tools.js'
import type {BackgroundShell, Shells} from './shell/shells.js'
import {shellTools} from './shell/tools.js'
import {askUserQuestion, todoWrite} from './todos/tools.js'
import {webTools} from './web/tools.js'

export type {BackgroundShell}

/** The built-in file, search, shell and web tools of one run. */
export interface Toolbox {
  tools: Tool[]
}

export function createToolbox(project: Project, sandbox: Sandbox | undefined, {interactive = false} = {}): Toolbox {
  let shells: Shells | undefined
  const openShells = async (): Promise<Shells> => {
    const {Shells} = await import('./shell/shells.js')
    shells ??= new Shells(project, sandbox)
    return shells
  }
  const locator = new Locator(project.host.places.home, (file) => shells?.isOutputFile(file) === true)
  return {
    tools: [
      ...fileTools(locator),
      ...searchTools(locator),
      ...shellTools(openShells),
      ...webTools(project),
      todoWrite,
      ...(interactive ? [askUserQuestion] : []),
    ],
  }
}
