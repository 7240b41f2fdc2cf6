import {Options} from '../options.js'
import {
  DELETES,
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
import type {Risk} from '../step.js'
import {type Arg, literalArg, tailOf} from '../words.js'

export const REMOTE: Risk = {tier: 'high', why: 'acts on another machine'}
const DOWNLOADS: Risk = {tier: 'guarded', why: 'uses the network', instead: 'Use web_fetch to read a page'}
const ERASES_DISK: Risk = {tier: 'catastrophic', why: 'erases a disk'}

/** A program that changes each of its operands, after `skip` that are not files. */
function writer(valued = '', skip = 0): Profiler {
  return (args) => {
    const options = new Options(args, valued)
    const files = options.operands.slice(
      options.has('--reference') || args.some(({text}) => /^-[rwx]+$/.test(text)) ? 0 : skip,
    )
    return {...WRITES, uses: using('write', files, options.has('-R --recursive') ? {} : undefined)}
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
    ],
  }
}

function remove(args: readonly Arg[], name: string): Profile {
  const options = new Options(args)
  if (options.hasExactly('--no-preserve-root')) return {tier: 'catastrophic', why: 'is made to delete the whole system'}
  const isRecursive = name === 'rimraf' || options.has('-r -R --recursive')
  return {...DELETES, uses: using('delete', options.operands, isRecursive ? {} : undefined)}
}

function dd(args: readonly Arg[]): Profile {
  const operand = (key: string): Arg[] =>
    args.filter(({text}) => text.startsWith(key)).map((arg) => tailOf(arg, key.length))
  return {...WRITES, uses: [...using('read', operand('if=')), ...using('write', operand('of='))]}
}

function tar([first, ...rest]: readonly Arg[]): Profile {
  const args = first
    ? [first.text.startsWith('-') ? first : {...first, text: `-${first.text.replace(/f(.+)/, '$1f')}`}, ...rest]
    : []
  const options = new Options(args, '-f -C -T -X -I --file --directory --exclude')
  const packs = options.has('-c -r -u --create --append --update')
  const folders = options.values('-C --directory')
  const members = options.operands.flatMap((arg) =>
    folders.length === 0 || arg.text.startsWith('/')
      ? [arg]
      : folders.map(({text}) => ({...arg, text: `${text}/${arg.text}`})),
  )
  return {
    ...(options.has('-I -F --to-command --checkpoint-action --use-compress-program --rsh-command')
      ? RUNS_CODE
      : UNLISTED),
    uses: [
      ...using(packs ? 'write' : 'read', options.values('-f --file')),
      ...(packs
        ? using('read', members, {})
        : using(options.has('-x --extract') ? 'write' : 'mention', [...folders, ...members])),
    ],
  }
}

function download(outputs: string): Profiler {
  return (args) => ({
    ...DOWNLOADS,
    uses: [...mentions(args), ...using('write', new Options(args, outputs).values(outputs))],
  })
}

const isRemote = ({text}: Arg): boolean => /^[^/]+:/.test(text)

export const WRITERS = programs({
  'cp mv ln install': transfer,
  ditto: (args) => transfer([literalArg('-R'), ...args], 'cp'),
  'rm unlink shred rimraf trash': remove,
  rmdir: (args) => ({...WRITES, uses: using('delete', new Options(args).operands)}),
  'tee mkfifo sponge dos2unix unix2dos gzip gunzip bzip2 xz': writer(),
  mkdir: writer('-m --mode'),
  touch: writer('-d -t -r --date'),
  truncate: writer('-s -r --size'),
  'chmod chown chgrp chattr': writer('', 1),
  'vi vim nvim ex ed nano emacs': (args) => ({...RUNS_CODE, uses: using('write', new Options(args, '-c').operands)}),
  patch: (args) => ({
    ...WRITES,
    uses: [...mentions(args), ...using('write', new Options(args, '-p -i -d').operands.slice(0, 1))],
  }),
  'less more bat batcat iconv shuf split base32 look pr yq': (args) => {
    const options = new Options(args)
    return {
      ...UNLISTED,
      uses: [...mentions(args), ...using(options.hasExactly('-i --inplace') ? 'write' : 'read', options.operands)],
    }
  },
  'ag ack': (args) => ({...UNLISTED, uses: using('read', Options.orHere(new Options(args).operands.slice(1)), {})}),
  dd,
  tar,
  zip(args) {
    const {operands} = new Options(args)
    return {...WRITES, uses: [...using('write', operands.slice(0, 1)), ...using('read', operands.slice(1), {})]}
  },
  unzip: (args) => ({...WRITES, uses: [...mentions(args), ...using('write', new Options(args, '-d').values('-d'))]}),
  'rsync scp'(args, name) {
    const options = new Options(args, name === 'scp' ? '-i -P -o -F -J' : '-e --exclude --include --rsh')
    const [sources, target] = [options.operands.slice(0, -1), options.operands.slice(-1)].map((group) =>
      group.filter((arg) => !isRemote(arg)),
    )
    const deletes = options.all.some(({name}) => /^--(del|remove-s)/.test(name))
    return {
      ...(deletes ? DELETES : options.operands.some(isRemote) || options.has('-e --rsh') ? REMOTE : WRITES),
      uses: [...using('read', sources ?? [], {}), ...using(deletes ? 'delete' : 'write', target ?? [], {})],
    }
  },
  curl: download('-o --output'),
  wget: download('-O -P --output-document --directory-prefix'),
  'mkfs mke2fs mkswap mkdosfs newfs wipefs blkdiscard': () => ERASES_DISK,
  diskutil: (args) =>
    /^(erase|zero|partition|secureErase|random)/i.test(args[0]?.text ?? '') ? ERASES_DISK : UNLISTED,
})
