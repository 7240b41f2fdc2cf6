import type {Project} from '../config/project.js'
import type {Sandbox} from '../core/shell.js'
import type {Tool} from '../core/tool.js'

export interface BackgroundShell {
  id: string
  command: string
  startedAt: number
  status: 'running' | 'exited' | 'killed'
  exitCode?: number
}

/** The built-in file, search and shell tools of one run. */
export interface Toolbox {
  tools: Tool[]
  shells: {list(): BackgroundShell[]; kill(id: string): boolean}
  /** Ends every process that the tools started, and removes their temporary files. */
  close(): Promise<void>
}

export function createToolbox(_project: Project, _sandbox: Sandbox | undefined): Toolbox {
  return {tools: [], shells: {list: () => [], kill: () => false}, close: async () => {}}
}
