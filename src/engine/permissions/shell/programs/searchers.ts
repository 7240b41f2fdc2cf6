import path from 'node:path'
import type {Traversal} from '../../access.js'
import {compileGlob} from '../../glob.js'
import {Options} from '../options.js'
import {DELETES, type Inner, type Profile, programs, READ_ONLY, RUNS_CODE, using, WRITES} from '../profile.js'
import {type Risk, worst} from '../step.js'
import {type Arg, isKnown, literalArg, unknownArg} from '../words.js'
import {pickerOf} from './find-expression.js'
import {finderOf} from './search-pattern.js'

/** Whether one of the globs matches an entry: by its name, or by its path when the glob has a slash. */
export function matcherOf(globs: readonly string[], {nocase = false, nobrace = true} = {}): (entry: string) => boolean {
  const compiled = globs
    .map((glob) => glob.replace(/^\.?\/|\/(\*\*?)?$/g, ''))
    .filter(Boolean)
    .map((glob) => ({byPath: glob.includes('/'), regex: compileGlob(glob, {dot: true, nocase, nobrace})}))
  return (entry) => compiled.some(({byPath, regex}) => regex.test(byPath ? entry : path.basename(entry)))
}

const textsOf = (args: readonly Arg[]): string[] => args.filter(isKnown).map(({text}) => text)

function grep(args: readonly Arg[], name: string): Profile {
  const options = new Options(
    args,
    '-e -f -m -A -B -C -d -D --regexp --file --include --exclude --exclude-dir --exclude-from --directories',
  )
  const files = options.operands.slice(options.has('-e -f --regexp --file') ? 0 : 1)
  const followsLinks = options.has('-R -S --dereference-recursive')
  const isRecursive = followsLinks || name === 'rgrep' || options.has('-r --recursive -d --directories')
  const exactly = (option: string): Arg[] =>
    options.all.flatMap(({name, value}) => (name === option && value ? [value] : []))
  const [included = [], excluded = [], folders = []] = ['--include', '--exclude', '--exclude-dir'].map((option) =>
    textsOf(exactly(option)).filter((glob) => !/\/./.test(glob)),
  )
  const [includes, excludes, excludesFolder] = [matcherOf(included), matcherOf(excluded), matcherOf(folders)]
  const understandsAll = options.values('--include').length === included.length
  // After any --exclude, a file that no filter matches is searched.
  const onlyIncluded = included.length > 0 && !options.hasExactly('--exclude --exclude-from')
  const skipsFile = (entry: string): boolean => understandsAll && !includes(entry) && (onlyIncluded || excludes(entry))
  const traversal: Traversal = {
    followsLinks,
    finds: finderOf(options),
    skips: (entry, isFolder) => (isFolder ? excludesFolder(entry) : skipsFile(entry)),
  }
  const uses = isRecursive ? using('read', Options.orHere(files), traversal) : using('read', files)
  return {...READ_ONLY, uses: [...uses, ...using('read', options.values('-f --file --exclude-from'))]}
}

function ripgrep(args: readonly Arg[]): Profile {
  const options = new Options(
    args,
    '-e -f -g -t -T -m -A -B -C -M -j -r -E -d --regexp --file --glob --iglob --type --type-not --type-add --max-count --context --replace --pre --ignore-file --max-depth --sort --color',
  )
  const listsOnly = options.hasExactly('--files')
  const files = options.operands.slice(listsOnly || options.hasExactly('-e -f --regexp --file') ? 0 : 1)
  const given = options.values('-g --glob')
  const isPlain =
    given.every(isKnown) && !options.hasExactly('--iglob --glob-case-insensitive --type-add --ignore-file')
  const wanted = textsOf(given).filter((glob) => !glob.startsWith('!'))
  const includes = matcherOf(
    wanted.map((glob) => (glob.includes('/') ? '*' : glob)),
    {nobrace: false},
  )
  const excludes = matcherOf(
    textsOf(given).flatMap((glob) => (glob.startsWith('!') ? [glob.slice(1)] : [])),
    {nobrace: false},
  )
  const showsHidden =
    options.hasExactly('--hidden -. -u --unrestricted') ||
    textsOf(options.values('-t --type')).some((type) => /^(sh|all|config|env)/.test(type))
  const skips = (entry: string, isFolder: boolean): boolean => {
    if (!isPlain || includes(entry)) return false
    return excludes(entry) || (!isFolder && wanted.length > 0) || (!showsHidden && path.basename(entry).startsWith('.'))
  }
  const traversal = {skips, finds: finderOf(options), followsLinks: options.hasExactly('-L --follow')}
  return {
    ...(options.hasExactly('--pre --hostname-bin') ? RUNS_CODE : READ_ONLY),
    uses: [
      ...using(listsOnly ? 'list' : 'read', Options.orHere(files), traversal),
      ...using('read', options.values('-f --file --ignore-file')),
    ],
  }
}

function fd(args: readonly Arg[]): Profile {
  const options = new Options(args, '-e -t -d -E -S -j -c -o --extension --type --max-depth --exclude --size --color')
  const runs = options.has('-x -X --exec --exec-batch')
  const elsewhere = options.has('-C --base-directory --search-path')
  const folders = elsewhere ? [unknownArg('$FOLDER')] : Options.orHere(options.operands.slice(1))
  const excludes = matcherOf(textsOf(options.values('-E --exclude')))
  const finds = (file: string): boolean =>
    options.has('-H -u --hidden --unrestricted') || !/\/\.(git\/|claude\/|chainlesschain\/|mcp\.json$)/.test(file)
  const traversal: Traversal = {followsLinks: options.has('-L --follow'), skips: excludes, finds}
  return runs
    ? {...RUNS_CODE, runs: [{script: unknownArg('$COMMAND')}]}
    : {...READ_ONLY, uses: using('list', folders, traversal)}
}

const UNSEEN_STARTS: Risk = {tier: 'medium', kind: 'computed path', why: 'starts in folders that a file lists'}
const FIND_RUNS = /^-(exec|ok)(dir)?$/

/** Splits the commands of `-exec` from the rest of find's expression. */
function splitExpression(args: readonly Arg[]): {tests: Arg[]; commands: Arg[][]} {
  const tests: Arg[] = []
  const commands: Arg[][] = []
  let open: Arg[] | undefined
  for (const arg of args) {
    if (open && (arg.text === ';' || (arg.text === '+' && open.at(-1)?.text === '{}'))) open = undefined
    else (open ?? tests).push(arg)
    if (open || !FIND_RUNS.test(arg.text)) continue
    open = []
    commands.push(open)
  }
  return {tests, commands}
}

function find(args: readonly Arg[]): Profile {
  const rest = args.slice(
    Math.max(
      0,
      args.findIndex(({text}) => !/^-([HLPEXdsx]|O\d)$/.test(text)),
    ),
  )
  const end = rest.findIndex(({text}) => /^(-.|[(!])/.test(text))
  const starts = Options.orHere(end < 0 ? rest : rest.slice(0, end))
  const {tests, commands} = splitExpression(end < 0 ? [] : rest.slice(end))
  const words = tests.map(({text}) => text)
  const after = (option: RegExp): Arg[] => tests.filter((_, index) => option.test(words[index - 1] ?? ''))

  const depth = Number(after(/^-maxdepth$/).at(-1)?.text ?? Number.POSITIVE_INFINITY)
  const firstAction = words.findIndex((word) => FIND_RUNS.test(word) || word === '-delete')
  const isConjunction = !words.some((word) => /^(-o|-or|-not|!|,)$/.test(word))
  const names = isConjunction ? textsOf(after(/^-i?name$/).filter((arg) => tests.indexOf(arg) < firstAction)) : []
  const isNamed = matcherOf(names, {nocase: true})
  const isLeftOut = matcherOf(
    textsOf(
      after(/^-(path|name)$/).filter(
        (arg) =>
          words[tests.indexOf(arg) + 1] === '-prune' ||
          /^(!|-not) -path$/.test(words.slice(Math.max(0, tests.indexOf(arg) - 2), tests.indexOf(arg)).join(' ')),
      ),
    ).map((glob) => glob.replace(/^\*\//, '')),
  )
  const followsLinks = args.some(({text}) => text === '-L' || text === '-follow')
  const levelOf = (entry: string): number => entry.split('/').length
  const listing: Traversal = {followsLinks, skips: (entry) => levelOf(entry) >= depth || isLeftOut(entry)}
  const isFiltered = names.length > 0 || Number.isFinite(depth)
  const skips = (entry: string, isFolder: boolean): boolean =>
    levelOf(entry) > depth || (!isFolder && names.length > 0 && !isNamed(entry))
  const actingIn = (start: Arg): Traversal => ({
    followsLinks,
    skips: isFiltered ? skips : undefined,
    picks: pickerOf(start.text, tests),
  })

  const found = (arg: Arg): Arg[] => {
    if (arg.text !== '{}')
      return [arg.text.includes('{}') ? {...arg, certainty: 'unknown', head: arg.head.split('{}', 1)[0] ?? ''} : arg]
    return starts.map((start) => ({
      ...start,
      certainty: isKnown(start) ? 'guessed' : start.certainty,
      word: arg.word,
      traversal: actingIn(start),
    }))
  }
  const runs: Inner[] = commands.map((command) => ({args: command.flatMap(found)}))
  const outputs = after(/^-(fprint[0f]?|fls)$/)
  const deletes = words.includes('-delete')
  return {
    ...worst(
      READ_ONLY,
      outputs.length > 0 && WRITES,
      deletes && DELETES,
      words.includes('-files0-from') && (deletes || runs.length > 0) && UNSEEN_STARTS,
    ),
    runs,
    prints:
      runs.length === 0 && !words.some((word) => /^-(f?printf|f?ls|files0-from)$/.test(word))
        ? found({...literalArg('{}'), word: {text: ''}})
        : undefined,
    folders: words.some((word) => /^-(exec|ok)dir$/.test(word)) ? [unknownArg('.')] : [],
    uses: [
      ...(words.includes('-files0-from') ? [unknownArg('$FILES')] : starts).flatMap((start) =>
        using('list', [start], {...listing, picks: pickerOf(start.text, tests)}),
      ),
      ...(deletes ? starts : []).flatMap((start) => using('delete', [start], actingIn(start))),
      ...using('write', outputs),
      ...using('read', after(/^-files0-from$/)),
    ],
  }
}

export const SEARCHERS = programs({'grep egrep fgrep rgrep zgrep': grep, 'fd fdfind': fd, rg: ripgrep, find})
