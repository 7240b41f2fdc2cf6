import type {Conversation} from '../../engine/conversation.js'
import type {BackgroundShell, Shells} from './shells.js'

/** A conversation's commands. The code that runs them loads at the first one. */
export interface ShellService {
  open(): Promise<Shells>
  list(): BackgroundShell[]
  running(): BackgroundShell[]
  leftRunning(): string[]
  kill(id: string): boolean
  /** Ends every background command, and what was started with `&`. */
  killAll(): Promise<void>
  moveToBackground(): boolean
  outputOf(id: string): string | undefined
  takeNews(): string[]
  /** Told when a background command ends by itself. A front end may set it. */
  onEnd?(summary: string, failed: boolean): void
  isOutputFile(file: string): boolean
  /** Ends every process that was started, and removes the temporary files. */
  close(): Promise<void>
}

export function shellsOf(conversation: Conversation): ShellService {
  const {project, sandbox} = conversation
  let shells: Shells | undefined
  const isOutputFile = (file: string): boolean => shells?.isOutputFile(file) === true
  conversation.admit({isSavedOutput: isOutputFile})
  const service: ShellService = {
    async open() {
      const {Shells} = await import('./shells.js')
      shells ??= new Shells(project, sandbox, (summary, failed) => service.onEnd?.(summary, failed))
      return shells
    },
    list: () => shells?.list() ?? [],
    running: () => shells?.running() ?? [],
    leftRunning: () => shells?.leftRunning() ?? [],
    killAll: async () => shells?.killAll(),
    kill: (id) => shells?.kill(id) ?? false,
    isOutputFile,
    moveToBackground: () => shells?.moveToBackground() ?? false,
    outputOf: (id) => shells?.outputOf(id),
    takeNews: () => shells?.takeNews() ?? [],
    close: async () => shells?.close(),
  }
  return service
}
