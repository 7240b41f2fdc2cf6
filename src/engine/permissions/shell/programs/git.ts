import {nameSet} from '../../name-set.js'
import {Options} from '../options.js'
import {
  INLINE_CODE,
  mentions,
  type Profile,
  type Profiler,
  programs,
  READ_ONLY,
  RUNS_CODE,
  UNLISTED,
  using,
  WRITES,
} from '../profile.js'
import {type Discard, type Risk, worst} from '../step.js'
import {type Arg, isKnown, literalArg} from '../words.js'
import {ALL_TRACKED, readingGit} from './git-reading.js'
import {joined} from './interpreters.js'
import {transfer} from './writers.js'

/** Settings that cannot make git run a program, matched against `key=value`. */
export const GIT_HARMLESS_CONFIG: readonly RegExp[] = [
  /^color\./i,
  /^advice\./i,
  /^user\.name\b/i,
  /^user\.email\b/i,
  /^init\.defaultbranch\b/i,
  /^core\.quotepath\b/i,
  /^core\.autocrlf\b/i,
  /^commit\.gpgsign=false$/i,
  /^tag\.gpgsign=false$/i,
  /^core\.pager=(cat)?$/i,
  /^core\.editor=true$/i,
]
export const GIT_HARMLESS_OPTIONS = nameSet(
  '-C -P -c --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects --no-advice --version',
)
const PUBLISHES: Risk = {tier: 'high', why: 'changes a remote repository'}

const isHarmlessConfig = (setting: string): boolean => GIT_HARMLESS_CONFIG.some((pattern) => pattern.test(setting))
const discards = (what: string, instead: string): Risk => ({tier: 'guarded', why: `discards ${what}`, instead})

const losesCommits = (what: string): Risk => ({
  tier: 'medium',
  kind: 'lost commits',
  why: `discards ${what}, which no checkpoint brings back`,
  instead: 'Leave it, and say that it should go',
})
const ALL_CHANGES: Discard = {which: 'changed', pathspecs: [':/']}

function discarding(which: Discard['which'], paths: readonly Arg[]): Discard {
  const isUnknown = paths.some(({certainty}) => certainty === 'unknown')
  return {which, pathspecs: isUnknown ? [':/'] : Options.orHere(paths).map(({text}) => text)}
}

/** A subcommand of which some uses drop commits or files for good. */
function dropping(what: string, drops: (options: Options, action: string) => boolean): Profiler {
  return (args) => {
    const options = optionsOf(args)
    const profile = otherSubcommand(args)
    return drops(options, options.operands[0]?.text ?? '')
      ? {...profile, ...worst(profile, losesCommits(what))}
      : profile
  }
}

function push(args: readonly Arg[]): Profile {
  const options = new Options(args, '-o --push-option')
  const isForced =
    options.has('-f -d --force --force-with-lease --mirror --delete --prune') ||
    options.operands.some(({text}) => /^[+:]/.test(text))
  return isForced ? discards('commits on a remote', 'Push without force') : PUBLISHES
}

function config(args: readonly Arg[]): Profile {
  const options = new Options(args, '-f --file -t --type --default')
  const words = options.operands.map(({text}) => text)
  const changes = options.has('-e --edit --add --unset --unset-all --replace-all --rename-section --remove-section')
  const asks = options.hasExactly('-l --list --get --get-all --get-regexp') || /^(get|list)$/.test(words[0] ?? '')
  const files = options.values('-f --file')
  if (!changes && (asks || (words.length === 1 && words[0]?.includes('.'))))
    return {...READ_ONLY, uses: using('read', files)}
  const isShared = options.has('--global --system')
  if (!isShared && files.length === 0 && isHarmlessConfig(words.filter((word) => word !== 'set').join('=')))
    return WRITES
  const file = files[0] ?? literalArg(isShared ? '~/.gitconfig' : '.git/config')
  return {...WRITES, uses: using('write', [{...file, word: {text: `--file=${file.text}`}}])}
}

const optionsOf = (args: readonly Arg[]): Options =>
  new Options(args, '-m --message -b -B -s --source -x --exec -e --exclude')

function otherSubcommand(args: readonly Arg[]): Profile {
  const options = optionsOf(args)
  const runs =
    options.hasExactly('--upload-pack --receive-pack --config --template') ||
    args.some(({text}) => text.startsWith('ext::'))
  const messages = new Set(options.values('-m --message').map(({word}) => word))
  return {...(runs ? RUNS_CODE : UNLISTED), uses: mentions(args.filter(({word}) => !messages.has(word)))}
}

/** `archive` and `format-patch` write out the content of tracked files. */
function exportFiles(args: readonly Arg[], name: string): Profile {
  const options = optionsOf(args)
  const paths =
    name === 'archive'
      ? new Options(args, '-o --output --format --prefix').operands.slice(1)
      : options.operands.slice(options.afterDashes ?? options.operands.length)
  const shown = paths.length > 0 ? using('read', paths, ALL_TRACKED.traversal) : [ALL_TRACKED]
  const outputs = '-o --output --output-directory'
  return {
    ...(options.has('--exec') ? RUNS_CODE : UNLISTED),
    uses: [...mentions(args), ...shown, ...using('write', new Options(args, outputs).values(outputs))],
  }
}

/** The subcommands that can change something. Those that only read are in git-reading.ts. */
export const GIT_CHANGING: ReadonlyMap<string, Profiler> = new Map(
  programs({
    config,
    'push send-pack': push,
    reset(args) {
      const options = optionsOf(args)
      if (!options.has('--hard')) return UNLISTED
      const risk = discards('uncommitted work', 'Use git stash, which can be undone')
      // With another commit, the branch loses commits too.
      const staysPut = options.operands.every(({text}) => text === 'HEAD') && !options.has('--recurse-submodules')
      return staysPut ? {...risk, kind: 'deletion', discard: ALL_CHANGES} : risk
    },
    branch(args) {
      const options = new Options(args)
      const profile = otherSubcommand(args)
      const isForced = options.has('-D') || (options.has('-d --delete') && options.has('-f --force'))
      if (!isForced) return profile
      const branches = options.operands.every(isKnown) ? options.operands.map(({text}) => text) : undefined
      return {...profile, ...worst(profile, {...losesCommits('commits that are on no other branch'), branches})}
    },
    stash: dropping('stashed work', (_, action) => action === 'drop' || action === 'clear'),
    reflog: dropping('the record of earlier commits', () => true),
    'gc prune': (args, name) =>
      dropping('unreachable commits', (options) => name === 'prune' || options.has('--prune'))(args, name),
    'update-ref': dropping('a branch or tag', (options) => options.has('-d')),
    worktree: dropping(
      "a worktree's uncommitted work",
      (options, action) => action === 'remove' && options.has('-f --force'),
    ),
    switch: (args) => ({
      ...otherSubcommand(args),
      discard: optionsOf(args).has('-f --force --discard-changes') ? ALL_CHANGES : undefined,
    }),
    clean(args) {
      const options = optionsOf(args)
      if (options.hasExactly('-n --dry-run') && !options.has('--no-dry-run -i')) return UNLISTED
      return {
        ...discards('untracked files', 'Use delete_file for the files that you made'),
        kind: 'deletion',
        discard: discarding(
          options.has('-x -X') || args.some(({text}) => text.includes('!')) ? 'ignored' : 'untracked',
          options.operands,
        ),
        uses: using('delete', Options.orHere(options.operands), {}),
      }
    },
    rm(args) {
      const options = optionsOf(args)
      return {
        ...WRITES,
        discard:
          options.has('-f --force') && !options.hasExactly('--cached')
            ? discarding('changed', options.operands)
            : undefined,
        uses: options.hasExactly('--cached') ? [] : using('delete', options.operands, {only: 'tracked'}),
      }
    },
    mv: transfer,
    'checkout restore'(args, name) {
      const options = optionsOf(args)
      const paths = options.operands.slice(options.afterDashes ?? 0)
      const onlyUnstages = name === 'restore' && options.hasExactly('-S --staged') && !options.has('-W --worktree')
      const takesAll =
        options.has('--pathspec-from-file') || (options.has('-f --force') && options.afterDashes === undefined)
      const discard = takesAll
        ? ALL_CHANGES
        : paths.length > 0 && !onlyUnstages
          ? discarding('changed', paths)
          : undefined
      return {...WRITES, discard, uses: using('write', paths, {only: 'changed'})}
    },
    rebase(args) {
      const options = optionsOf(args)
      return options.has('-x --exec')
        ? {...INLINE_CODE, runs: options.values('-x --exec').map((script) => ({script}))}
        : UNLISTED
    },
    'bisect submodule'(args) {
      const index = args.findIndex(({text}) => text === 'run' || text === 'foreach')
      const command = new Options(args.slice(index + 1), '', {endAtOperand: true}).operands
      return index < 0 ? UNLISTED : {...INLINE_CODE, runs: [{script: joined(command)}]}
    },
    'subtree lfs'(args) {
      // `git subtree -P lib push` is as valid as `git subtree push -P lib`.
      const [action] = new Options(args, '-P --prefix -m --message -b').operands
      return action?.text === 'push' ? PUBLISHES : {...UNLISTED, uses: mentions(args)}
    },
    'archive format-patch': exportFiles,
    credential: () => ({...UNLISTED, exposes: 'prints stored credentials'}),
    'filter-branch difftool mergetool send-email daemon instaweb': (args) => ({...otherSubcommand(args), ...RUNS_CODE}),
  }),
)

export function git(args: readonly Arg[]): Profile {
  const globals = new Options(args, '-C -c --git-dir --work-tree --namespace --config-env --attr-source', {
    endAtOperand: true,
  })
  const [subcommand, ...rest] = globals.operands
  const name = subcommand?.text ?? 'version'
  const profile = readingGit(name, rest) ?? (GIT_CHANGING.get(name) ?? otherSubcommand)(rest, name)
  const settings = globals.values('-c')
  const isPlain =
    globals.all.every((option) => GIT_HARMLESS_OPTIONS.has(option.name)) &&
    settings.every((setting) => isKnown(setting) && isHarmlessConfig(setting.text))
  return {
    ...profile,
    ...worst(
      profile,
      !isPlain && {tier: 'high', why: 'overrides settings of git, which can make it run other code'},
      subcommand && !isKnown(subcommand) && RUNS_CODE,
    ),
    folders: globals.values('-C --work-tree'),
    plain: globals.operands,
    hasHarmlessOptions: isPlain,
    mayBeAlias: [...settings, ...globals.values('--config-env')].some(({text}) => /^(alias|include)/i.test(text)),
  }
}
