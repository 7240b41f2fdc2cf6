/** What one command may touch. Paths are absolute and literal, and need not exist. */
export interface Confinement {
  allowWrite: string[]
  denyWrite: string[]
  denyRead: string[]
  /** Files that cannot be held shut while they are missing, and so are removed if a command makes them. */
  keepAbsent: string[]
  allowedDomains: string[]
  deniedDomains: string[]
  /** Only macOS needs it: on Linux a command has a network of its own. */
  allowLocalBinding: boolean
}

/** A `wrap` is answered with a shell line, and each one is followed by a `release`. */
export type Request = {type: 'wrap'; script: string; confinement: Confinement} | {type: 'release'}

/** Replies come in the order of the requests. */
export type Reply = {line: string} | {failure: string}
