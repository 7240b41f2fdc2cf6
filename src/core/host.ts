export type Env = Readonly<Record<string, string | undefined>>

/** Folders outside the project. */
export interface Places {
  /** The user's home folder. */
  home: string
  /** Ours: `~/.cc`, or CC_HOME. */
  ccHome: string
  /** `~/.claude`, or CLAUDE_CONFIG_DIR. */
  claudeHome: string
  /** `~/.chainlesschain`: read, never written. */
  legacyHome: string
  /** Where this package is installed. */
  packageRoot: string
}

/** The machine and process that `cc` runs in. */
export interface Host {
  env: Env
  places: Places
  version: string
  /** The process belongs to a program that uses `cc` as a library. */
  embedded?: boolean
}

/** Where a run works. Every path is absolute, with symlinks resolved. */
export interface Workspace {
  cwd: string
  /** The folder whose `.claude/` applies. */
  projectRoot: string
  gitRoot: string | undefined
  /** Where the agent may read and edit: the working directory first, then added ones. */
  roots: readonly string[]
}

/** Whether an on/off environment switch such as CC_AUTO_IMAGE is on. */
export function isSwitchOn(value: string | undefined, byDefault: boolean): boolean {
  const word = value?.trim().toLowerCase() ?? ''
  if (['0', 'false', 'off', 'no'].includes(word)) return false
  return ['1', 'true', 'on', 'yes'].includes(word) || byDefault
}
