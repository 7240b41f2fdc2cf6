import type {Access, Traversal} from '../access.js'
import type {Discard, Risk} from './step.js'
import type {Arg} from './words.js'

export interface Use {
  kind: Access['kind']
  arg: Arg
  traversal?: Traversal
  /** For a copy or move: what will be put in `arg`, if that is a folder. */
  source?: Arg
  /** For `ln -s`: where the link is made, since a relative source is followed from there. */
  link?: {at: Arg; mayBeFolder: boolean}
  /** This use is dropped if one of these paths exists. */
  unlessAny?: readonly Arg[]
}

/** What a command runs in turn: another command, or shell text (from its input, when `script` is `stdin`). */
export type Inner = {args: readonly Arg[]} | {script: Arg | 'stdin'; sameShell?: boolean}

/** What a program does with the arguments that it was given. */
export interface Profile extends Risk {
  uses?: Use[]
  exposes?: string
  runs?: Inner[]
  /** It only starts another command, as `nice` does, so that command is judged in its place. */
  transparent?: boolean
  /** It is a launcher such as `npx`: approving it also approves the command that it runs, up to the medium tier. */
  covers?: boolean
  /** `NAME=value` words that it puts in the environment of what it runs. */
  assignments?: readonly Arg[]
  /** The folders that it changes to first. */
  folders?: readonly Arg[]
  /** Its arguments without the options that come before a subcommand, as rules are written. */
  plain?: readonly Arg[]
  /** Whether those options are harmless, so that allow rules may look past them too. */
  hasHarmlessOptions?: boolean
  /** The subcommand may be an alias for any other, as after `git -c alias.x=push`. */
  mayBeAlias?: boolean
  /** Its arguments are only text, so computed ones change nothing. */
  takesAnyText?: boolean
  /** The inline code that it runs. */
  code?: string
  discard?: Discard
  /** The files whose names it prints, one after another, for `xargs` to take. */
  prints?: readonly Arg[]
}

export type Profiler = (args: readonly Arg[], name: string) => Profile

export const READ_ONLY: Risk = {tier: 'low', why: 'is read-only'}
export const UNLISTED: Risk = {tier: 'medium', why: 'is not known to be read-only'}
export const WRITES: Risk = {tier: 'medium', why: 'changes files'}
export const RUNS_CODE: Risk = {tier: 'high', why: 'runs code that cannot be checked beforehand'}
/** Code that the line itself holds, which is no worse than a script that the model writes and runs. */
export const INLINE_CODE: Risk = {...RUNS_CODE, kind: 'code'}
export const DELETES: Risk = {
  tier: 'guarded',
  kind: 'deletion',
  why: 'deletes files',
  instead: 'Use delete_file for a file of the project',
}

export const using = (kind: Use['kind'], args: readonly Arg[], traversal?: Traversal): Use[] =>
  args.map((arg) => ({kind, arg, traversal}))

/** A table from `{'cat tac': profiler}`. */
export function programs(groups: Record<string, Profiler>): [string, Profiler][] {
  return Object.entries(groups).flatMap(([names, profiler]) =>
    names.split(/\s+/).map((name): [string, Profiler] => [name, profiler]),
  )
}

/** Each argument as a possible path, along with the file in `--flag=file`, `-fFILE`, `@file` and `file://`. */
export function mentions(args: readonly Arg[]): Use[] {
  return args.flatMap((arg) => {
    const texts = [arg.text, /^(?:[^=]*=[@<]?|@|file:\/\/|-[a-z]@?)(.+)$/is.exec(arg.text)?.[1]]
    return texts.flatMap((text): Use[] =>
      text && !text.startsWith('-') ? [{kind: 'mention', arg: {...arg, text}}] : [],
    )
  })
}
