export interface Fault {
  kind: 'malformed' | 'unknown-tool' | 'never-matches' | 'shadowed' | 'any-command'
  /** What is wrong, and what to do about it. */
  message: string
}

export const neverMatches = (message: string): Fault => ({kind: 'never-matches', message})

/** Stands in for a wildcard: whatever matches it would match anything there. */
export const ANYTHING = 'x0anything0x'
