import type {Traversal} from '../../access.js'
import {GLOB_CHARACTER} from '../../glob.js'
import {nameSet} from '../../name-set.js'
import {Options} from '../options.js'
import {type Profile, READ_ONLY, RUNS_CODE, UNLISTED, type Use, using, WRITES} from '../profile.js'
import {worst} from '../step.js'
import {type Arg, isKnown, literalArg} from '../words.js'
import {finderOf} from './search-pattern.js'
import {matcherOf} from './searchers.js'

export const GIT_NAMES_ONLY = nameSet(
  `status ls-files ls-tree rev-parse rev-list describe shortlog merge-base name-rev show-ref show-branch for-each-ref
   check-ignore check-attr count-objects cherry version`,
)
export const GIT_SHOWS_CONTENT = nameSet(
  'diff log show blame annotate grep cat-file diff-tree diff-index diff-files whatchanged',
)
const LISTING_OPTIONS =
  /^(-[arvlni\d]|--(all|remotes|verbose|list|show-current|(no-)?(contains|merged|color|column)|points-at|sort|format))$/
const SUMMARIES = '--stat --numstat --shortstat --name-only --name-status --summary --quiet --no-patch -s'
const PATCHES =
  '-p -u --patch -U --unified -L -c --cc --word-diff --color-words --patch-with-stat --patch-with-raw --binary -W'
const VALUED = '--grep --author --since --until --output --file --contents --exclude-from'
const EXCLUSION = /^:(?:[!^]|\(exclude\))(.+)/s

export const ALL_TRACKED: Use = {kind: 'read', arg: literalArg('.'), traversal: {only: 'tracked', rulesOnly: true}}

type OnlyLists = (args: readonly Arg[]) => boolean

const listsRefs: OnlyLists = (args) => {
  const options = new Options(args, '--contains --no-contains --merged --no-merged --points-at --sort --format')
  return (
    options.all.every((option) => LISTING_OPTIONS.test(option.name)) &&
    (options.operands.length === 0 || options.hasExactly('-l --list'))
  )
}

const readsSymbolicRef: OnlyLists = (args) => {
  const {operands, all} = new Options(args)
  return operands.length === 1 && all.every(({name}) => /^(-q|--quiet|--short)$/.test(name))
}

/** Subcommands that can also change things, each with a test of whether it was asked only to list them. */
export const GIT_LISTING: ReadonlyMap<string, OnlyLists> = new Map<string, OnlyLists>([
  ['branch', listsRefs],
  ['tag', listsRefs],
  ['remote', (args) => args.every(({text}) => text === '-v' || text === '--verbose') || args[0]?.text === 'get-url'],
  ['symbolic-ref', readsSymbolicRef],
  ['reflog', (args) => !args.some(({text}) => /^(expire|delete|drop|write)$/.test(text))],
  ['stash', ([action]) => action?.text === 'list' || action?.text === 'show'],
  ['worktree', ([action]) => action?.text === 'list'],
  ['notes', ([action]) => action?.text === 'list'],
  ['submodule', ([action]) => action === undefined || action.text === 'status'],
])

/** The files whose content the subcommand would print. */
function contentShown(name: string, options: Options): Use[] {
  const {operands, afterDashes} = options
  const skipped = name === 'grep' && !options.has('-e -f') && afterDashes !== 0 ? 1 : 0
  const given = operands.slice(skipped)
  const excludes = matcherOf(given.filter(isKnown).flatMap(({text}) => EXCLUSION.exec(text)?.slice(1) ?? []))
  const blobs = given.flatMap((arg) => {
    const file = /^(?:[^:]+|:\d)?:(?![!^(/])(.+)/s.exec(arg.text)?.[1]
    return file === undefined ? [] : [{...arg, text: file}]
  })
  const ranges = options
    .values('-L')
    .flatMap((arg) => (arg.text.includes(':') ? [{...arg, text: arg.text.replace(/.*:/s, '')}] : []))
  const named = given.filter(({text}) => !text.includes(':'))
  const isDiff = name !== 'grep'
  const isPatch = options.hasExactly(PATCHES) || (/^(diff|show)$/.test(name) && !options.hasExactly(SUMMARIES))
  const exact = using('read', [...blobs, ...ranges])
  if (isDiff && !isPatch) return [...exact, ...using(/^(blame|annotate)$/.test(name) ? 'read' : 'list', named)]
  if (options.has('--no-index --untracked')) return using('read', Options.orHere(named), {})
  if (blobs.length > 0 && named.length === 0) return exact

  const paths = afterDashes === undefined ? named : named.filter((arg) => operands.indexOf(arg) >= afterDashes)
  const isUncommitted =
    name === 'diff' &&
    /^(HEAD)?$/.test(
      operands
        .slice(0, afterDashes)
        .map(({text}) => text)
        .join(' '),
    )
  const traversal: Traversal = {
    only: isUncommitted ? 'changed' : 'tracked',
    rulesOnly: isDiff,
    skips: excludes,
    finds: isDiff ? undefined : finderOf(options),
  }
  const globs = paths.filter(({text}) => GLOB_CHARACTER.test(text))
  const matches = matcherOf(globs.map(({text}) => text.replace(/.*\/(?=.)/, '')))
  const byGlob: Traversal = {
    ...traversal,
    rulesOnly: false,
    skips: (entry, isFolder) => excludes(entry) || (!isFolder && !matches(entry)),
  }
  const hasMagic = given.some(({text}) => /^:[(/]/.test(text) && !EXCLUSION.test(text))
  const isNarrowed = !hasMagic && (globs.length > 0 || (afterDashes !== undefined && paths.length > 0))
  // Without `--`, only the disk can tell a path from a revision.
  const everything: Use = {kind: 'read', arg: literalArg('.'), traversal, unlessAny: hasMagic ? [] : paths}
  return [
    ...exact,
    ...using('read', named, traversal),
    ...using('read', globs.length > 0 ? [literalArg('.')] : [], byGlob),
    ...(isNarrowed ? [] : [everything]),
  ]
}

/** The profile of a subcommand that only reads; undefined for any other. */
export function readingGit(name: string, args: readonly Arg[]): Profile | undefined {
  if (!GIT_NAMES_ONLY.has(name) && !GIT_SHOWS_CONTENT.has(name) && !GIT_LISTING.get(name)?.(args)) return undefined
  const options = new Options(
    args,
    `${VALUED} ${name === 'grep' ? '-e -f -A -B -C -m' : name === 'log' ? '-n -S -G -L' : ''}`,
  )
  const outputs = options.values('--output')
  const runs = options.has('--ext-diff --open-files-in-pager') || (name === 'grep' && options.has('-O'))
  const isBatch = options.all.some((option) => /^--(batch|stdin|help)/.test(option.name))
  const shown = GIT_SHOWS_CONTENT.has(name)
    ? contentShown(name, options)
    : name === 'stash' && options.hasExactly(PATCHES)
      ? [ALL_TRACKED]
      : using('list', name.startsWith('ls-') ? options.operands : [])
  return {
    ...worst(READ_ONLY, options.has('--output') && WRITES, isBatch && UNLISTED, runs && RUNS_CODE),
    uses: [
      ...shown,
      ...using('write', outputs),
      ...using('read', options.values('-f --file --contents --exclude-from')),
    ],
  }
}
