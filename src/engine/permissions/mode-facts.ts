import type {JudgeContext} from './policy.js'

const READING = 'reading in the working folders, read-only commands'
const ORDINARY = 'edits in the working folders, builds, tests, installing packages, local git'

/** What the mode allows without asking, and what it does not, in words for the model. */
export function describeMode({mode, editsAsk, sandboxed, isAttended}: JudgeContext): {allowed: string; rest: string} {
  const inSandbox = sandboxed ? ', and in the sandbox any command but rm, curl, sudo and forced git' : ''
  switch (mode) {
    case 'plan':
      return {allowed: READING, rest: `Change nothing.${isAttended ? ' The web tools need approval.' : ''}`}
    case 'default':
      return {
        allowed: `${READING}${editsAsk ? '' : ', edits and delete_file there'}${inSandbox}`,
        rest: 'All else needs a rule or approval.',
      }
    case 'acceptEdits':
      return {
        allowed: `${ORDINARY}, script files${inSandbox}`,
        rest: `${sandboxed ? 'Those' : 'Inline code (python -c), npx, rm, curl, pushing, sudo'}, the web and paths elsewhere need a rule or approval.`,
      }
    case 'workspace':
      return {
        allowed: `${ORDINARY}, inline code, npx of installed programs, new temporary files, reading toolchains, and deleting what you made or a checkpoint holds (not ignored files)`,
        rest: 'Pushing, publishing, sudo, curl, the web and paths elsewhere need a rule or approval.',
      }
    case 'bypassPermissions':
      return {
        allowed: 'all that no rule restricts, apart from reading credentials',
        rest: 'Take care with what cannot be undone.',
      }
  }
}
