import {Options} from '../options.js'
import {
  DELETES,
  INLINE_CODE,
  mentions,
  type Profile,
  type Profiler,
  programs,
  RUNS_CODE,
  UNLISTED,
  type Use,
  using,
  WRITES,
} from '../profile.js'
import {type Risk, worst} from '../step.js'
import {type Arg, literalArg, tailOf} from '../words.js'

export const REMOTE: Risk = {tier: 'high', why: 'acts on another machine'}
const DOWNLOADS: Risk = {
  tier: 'guarded',
  kind: 'download',
  why: 'uses the network',
  instead: 'Use web_fetch to read a page',
}
const ERASES_DISK: Risk = {tier: 'catastrophic', why: 'erases a disk'}

/** A program that changes each of its operands, after `skip` that are not files. */
function writer(valued = '', skip = 0, recursive = '-R --recursive'): Profiler {
  return (args) => {
    const options = new Options(args, valued)
    const files = options.operands.slice(
      options.has('--reference') || args.some(({text}) => /^-[rwxXst]+$/.test(text)) ? 0 : skip,
    )
    return {...WRITES, uses: using('write', files, options.has(recursive) ? {} : undefined)}
  }
}

/** `cp`, `mv` and their like. A link is judged as a use of all that it leads to, since later commands may follow it. */
export function transfer(args: readonly Arg[], name: string): Profile {
  const options = new Options(
    args,
    name === 'install' ? '-t -S -m -o -g --target-directory' : '-t -S --target-directory --suffix',
  )
  const [folder] = options.values('-t --target-directory')
  const hasTarget = folder === undefined && options.operands.length > 1
  const sources = hasTarget ? options.operands.slice(0, -1) : options.operands
  const target = folder ?? (hasTarget ? options.operands.at(-1) : undefined) ?? literalArg('.')
  if (name === 'install' && options.has('-d --directory')) return {...WRITES, uses: using('write', options.operands)}
  const links = name === 'ln' || (name === 'cp' && options.has('-l -s --link --symbolic-link'))
  const intoItself = options.has('-T --no-target-directory')
  const isSymbolic = name === 'ln' && options.has('-s --symbolic') && !options.has('-r --relative')
  const link = isSymbolic ? {at: target, mayBeFolder: !intoItself} : undefined
  return {
    ...WRITES,
    uses: [
      ...using(name === 'mv' ? 'delete' : 'read', sources, {followsLinks: options.has('-L --dereference')}),
      ...using('write', links ? sources : [], {}),
      ...sources.map(
        (source): Use => ({
          kind: 'write',
          arg: target,
          source: intoItself ? {...source, text: `${source.text}/.`} : source,
        }),
      ),
    ].map((use) => ({...use, link})),
  }
}

function remove(args: readonly Arg[], name: string): Profile {
  const options = new Options(args)
  if (options.hasExactly('--no-preserve-root')) return {tier: 'catastrophic', why: 'is made to delete the whole system'}
  const isRecursive = name === 'rimraf' || name === 'trash' || options.has('-r -R --recursive')
  return {...DELETES, uses: using('delete', options.operands, isRecursive ? {} : undefined)}
}

function dd(args: readonly Arg[]): Profile {
  const operand = (key: string): Arg[] =>
    args.filter(({text}) => text.startsWith(key)).map((arg) => tailOf(arg, key.length))
  return {...WRITES, uses: [...using('read', operand('if=')), ...using('write', operand('of='))]}
}

/** The files that an archiver or rsync reads, and with some options deletes afterwards. */
const taking = (sources: readonly Arg[], deletes: boolean): Use[] => [
  ...using('read', sources, {}),
  ...using('delete', deletes ? sources : [], {}),
]

const TAR_COMMANDS = '-I -F --to-command --use-compress-program --rsh-command --info-script --new-volume-script'

function tar([first, ...rest]: readonly Arg[]): Profile {
  const args = first
    ? [first.text.startsWith('-') ? first : {...first, text: `-${first.text.replace(/f(.+)/, '$1f')}`}, ...rest]
    : []
  const options = new Options(args, `-f -C -T -X --file --directory --exclude --checkpoint-action ${TAR_COMMANDS}`)
  const actions = options.values('--checkpoint-action').filter(({text}) => text.startsWith('exec='))
  const scripts = [...options.values(TAR_COMMANDS), ...actions.map((arg) => tailOf(arg, 'exec='.length))]
  const packs = options.has('-c -r -u --create --append --update')
  const removes = options.has('--remove-files')
  const folders = options.values('-C --directory')
  const members = options.operands.flatMap((arg) =>
    folders.length === 0 || arg.text.startsWith('/')
      ? [arg]
      : folders.map(({text}) => ({...arg, text: `${text}/${arg.text}`})),
  )
  return {
    ...worst(
      UNLISTED,
      options.has(`${TAR_COMMANDS} --checkpoint-action`) && INLINE_CODE,
      // A list of members in a file is not followed.
      removes && (options.has('-T --files-from') ? {...DELETES, kind: undefined} : DELETES),
    ),
    runs: scripts.map((script) => ({script})),
    uses: [
      ...using(packs ? 'write' : 'read', options.values('-f --file')),
      ...(packs
        ? taking(members, removes)
        : using(options.has('-x --extract') ? 'write' : 'mention', [...folders, ...members])),
    ],
  }
}

/** `valued` lists other options with a value, so that the D of `-XHEAD` is not read as an option. */
function download(outputs: string, valued: string): Profiler {
  return (args) => ({
    ...DOWNLOADS,
    uses: [...mentions(args), ...using('write', new Options(args, `${outputs} ${valued}`).values(outputs))],
  })
}

/** A program that reads its operands, but has too many options to be called read-only. */
function viewer(outputs = ''): Profiler {
  return (args) => {
    const options = new Options(args, outputs)
    const kind = options.hasExactly('-i --inplace') ? 'write' : 'read'
    return {
      ...UNLISTED,
      uses: [...mentions(args), ...using(kind, options.operands), ...using('write', options.values(outputs))],
    }
  }
}

const isRemote = ({text}: Arg): boolean => /^[^/]+:/.test(text)

export const WRITERS = programs({
  'cp mv ln install': transfer,
  // It merges a folder's contents into the target, as `cp -RT` does.
  ditto(args) {
    const [intoFolder, merged] = ['-R', '-RT'].map((flags) => transfer([literalArg(flags), ...args], 'cp').uses)
    return {...WRITES, uses: [...(intoFolder ?? []), ...(merged ?? [])]}
  },
  'rm unlink shred rimraf trash': remove,
  rmdir: (args) => ({...WRITES, uses: using('delete', new Options(args).operands)}),
  'tee mkfifo sponge dos2unix unix2dos bzip2 xz': writer(),
  'gzip gunzip': writer('', 0, '-r --recursive'),
  mkdir: writer('-m --mode'),
  touch: writer('-d -t -r --date'),
  truncate: writer('-s -r --size'),
  'chmod chown chgrp': writer('', 1),
  // Its mode may look like an option, as in `chattr -i file`, so no operand is skipped by position.
  chattr: (args, name) =>
    writer('-v -p')(
      args.filter(({text}) => !/^[+=]/.test(text)),
      name,
    ),
  'vi vim nvim ex ed nano emacs': (args) => ({...RUNS_CODE, uses: using('write', new Options(args, '-c').operands)}),
  patch(args) {
    const options = new Options(args, '-p -i -d -o -r --output --reject-file')
    const changed = [...options.operands.slice(0, 1), ...options.values('-o -r --output --reject-file')]
    return {...WRITES, uses: [...mentions(args), ...using('write', changed)]}
  },
  'more bat batcat base32 look pr yq': viewer(),
  less: viewer('-o -O --log-file'),
  'iconv shuf': viewer('-o --output'),
  split(args, name) {
    const options = new Options(args, '-a -b -C -l -n -t --filter')
    const {uses = []} = viewer()(args, name)
    const runs = options.values('--filter').map((script) => ({script}))
    return {
      ...(runs.length > 0 ? RUNS_CODE : WRITES),
      runs,
      uses: [...uses, ...using('write', options.operands.slice(1))],
    }
  },
  'ag ack': (args) => ({...UNLISTED, uses: using('read', Options.orHere(new Options(args).operands.slice(1)), {})}),
  dd,
  tar,
  zip(args) {
    const options = new Options(args)
    const {operands} = options
    const moves = options.has('-m --move')
    return {
      ...(moves ? DELETES : WRITES),
      uses: [...using('write', operands.slice(0, 1)), ...taking(operands.slice(1), moves)],
    }
  },
  unzip: (args) => ({...WRITES, uses: [...mentions(args), ...using('write', new Options(args, '-d').values('-d'))]}),
  'rsync scp'(args, name) {
    const options = new Options(args, name === 'scp' ? '-i -P -o -F -J' : '-e --exclude --include --rsh')
    const [sources, target] = [options.operands.slice(0, -1), options.operands.slice(-1)].map((group) =>
      group.filter((arg) => !isRemote(arg)),
    )
    const moves = options.all.some(({name}) => name.startsWith('--remove-s'))
    const deletes = moves || options.all.some(({name}) => name.startsWith('--del'))
    return {
      ...worst(WRITES, deletes && DELETES, (options.operands.some(isRemote) || options.has('-e --rsh')) && REMOTE),
      uses: [...taking(sources ?? [], moves), ...using(deletes ? 'delete' : 'write', target ?? [], {})],
    }
  },
  curl: download(
    '-o -D -c --output --output-dir --dump-header --cookie-jar --trace --trace-ascii --stderr',
    '-A -b -C -d -e -E -F -H -K -m -r -T -u -U -w -x -X',
  ),
  wget: download(
    '-O -P -o -a --output-document --directory-prefix --output-file --append-output --save-cookies',
    '-A -D -e -i -I -l -R -t -T -U -w -X',
  ),
  'mkfs mke2fs mkswap mkdosfs newfs wipefs blkdiscard': () => ERASES_DISK,
  diskutil: (args) =>
    /^(erase|zero|partition|secureErase|random)/i.test(args[0]?.text ?? '') ? ERASES_DISK : UNLISTED,
})
