import type {Env} from './host.js'
import {shellQuote} from './text.js'

/** How to start a command line, and with which variables. */
export interface Launch {
  file: string
  args: string[]
  env: Env
  /** To be called once the command has ended, or has failed to start. Never rejects. */
  release?(): Promise<void>
}

/** Puts a command line under the operating system's sandbox. */
export interface Sandbox {
  /** Whether trusted settings or a flag asked for it, so that it may lift the medium and high tiers. */
  readonly lifts: boolean
  wrap(command: string, env: Env, signal: AbortSignal): Promise<Launch>
  close(): Promise<void>
}

/** The longest that a command may be given. */
export const MAX_TIMEOUT_MS = 3_600_000

/** The line that runs a command in a folder, and runs none of it if the folder is not there. */
export function inFolder(folder: string, command: string): string {
  const cd = `cd ${shellQuote(folder.startsWith('-') ? `./${folder}` : folder)}`
  return /[;\n]|\|\||(?<![&>])&(?![&>])/.test(command) ? `${cd} && {\n${command}\n}` : `${cd} && ${command}`
}
