import path from 'node:path'
import {Options} from '../options.js'
import {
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
import {worst} from '../step.js'
import {type Arg, isKnown, literalArg, unknownArg} from '../words.js'

/** How a read-only program reads its arguments. Every field but `kind` and `outputAt` lists options. */
interface Reader {
  /** `list` shows names or sizes only, and takes the working directory when it is given nothing. */
  kind?: 'read' | 'list'
  /** Options whose value is not a file. */
  valued?: string
  reads?: string
  writes?: string
  /** Options whose file holds the names of more files to read. */
  indirect?: string
  runs?: string
  /** Options with which the program is no longer read-only. */
  unsafe?: string
  /** Options that make it enter folders; `always` when it needs none. */
  recursive?: string
  follows?: string
  /** Options that say how many levels it shows. */
  depth?: string
  /** The operand that is written to. */
  outputAt?: number
}

function reader(spec: Reader = {}): Profiler {
  const {
    kind = 'read',
    valued = '',
    reads = '',
    writes = '',
    indirect = '',
    runs = '',
    unsafe = '',
    follows = '',
  } = spec
  return (args) => {
    const options = new Options(args, [valued, reads, writes, indirect, runs].join(' '))
    const inputs = options.operands.slice(0, spec.outputAt)
    const outputs = [...options.operands.slice(inputs.length), ...options.values(writes)]
    const isRecursive = spec.recursive === 'always' || options.has(spec.recursive ?? '')
    const depth = Number(options.values(spec.depth ?? '').at(-1)?.text)
    const skips = depth > 0 ? (entry: string): boolean => entry.split('/').length >= depth : undefined
    const traversal = isRecursive ? {followsLinks: options.has(follows), skips} : undefined
    const risk = worst(
      READ_ONLY,
      (outputs.length > 0 || options.has(writes)) && WRITES,
      options.has(unsafe) && UNLISTED,
      options.has(runs) && RUNS_CODE,
    )
    const otherValues = options.all.flatMap(({name, value}) =>
      value && !valued.split(' ').includes(name) ? [value] : [],
    )
    const uses = [
      ...using(kind, kind === 'list' ? Options.orHere(inputs) : inputs, traversal),
      ...using('read', options.values(`${reads} ${indirect}`)),
      ...using('read', options.has(indirect) ? [unknownArg('$FILES')] : []),
      ...using('write', outputs),
      ...mentions(otherValues),
    ]
    return {uses, ...risk}
  }
}

/** `echo dir/*` lists the folder. */
const text: Profiler = (args) => {
  const folders = args.flatMap(({glob, text}) => (glob === undefined ? [] : [path.dirname(text)]))
  return {takesAnyText: true, uses: using('mention', [...new Set(folders)].map(literalArg)), ...READ_ONLY}
}
const lowIf = (isLow: boolean): Profile => (isLow ? READ_ONLY : UNLISTED)

/** `test -v` evaluates an array index, which can hold a command. */
function test(args: readonly Arg[]): Profile {
  const words = args.filter(({text}) => text !== ']')
  const isQuoted = (arg: Arg): boolean => isKnown(arg) || /^"[^"@]*"$/.test(arg.word.text)
  const operator = words.length === 3 ? words[1] : words.length === 2 ? words[0] : undefined
  const isPlain = words.every(isQuoted) && operator !== undefined && isKnown(operator)
  return {...lowIf(!words.some(({text}) => text === '-v' || text === '-R')), takesAnyText: isPlain}
}

export const READERS = programs({
  'echo true false : pwd whoami id groups uname nproc tty uptime sleep seq basename dirname expr tr yes cal': text,
  'which whereis type locale getconf free df pgrep exit return break continue shift': text,
  printf: ([format, ...rest], name) =>
    format && isKnown(format) && !/^-v|%[^a-z%]*n/.test(format.text) ? text(rest, name) : UNLISTED,
  'test [': test,
  // `jobs -x` runs the rest of its arguments as a command.
  jobs(args) {
    const options = new Options(args, '', {endAtOperand: true})
    return options.has('-x') ? {...UNLISTED, runs: [{args: options.operands}]} : READ_ONLY
  },
  hostname: (args) => lowIf(args.every(({text}) => /^-[sfdiI]$/.test(text))),
  date(args) {
    const options = new Options(
      args.filter(({text}) => !/^-I[a-z]*$/.test(text)),
      '-d --date -f --file -r --reference -v',
    )
    const sets = options.has('-s --set') || options.operands.some(({text}) => !text.startsWith('+'))
    return {...lowIf(!sets), uses: using('read', options.values('-f --file'))}
  },
  ps(args) {
    const {operands, all} = new Options(args, '-o -O -p -u -U -C -t -g -G --sort --pid --ppid --format')
    const showsEnvironment =
      operands.some(({text}) => /^[a-z]*e[a-z]*$/i.test(text)) ||
      all.some(({name, value}) => name === '-E' || /\benv/.test(value?.text ?? ''))
    return {...READ_ONLY, exposes: showsEnvironment ? 'shows the environment of processes' : undefined}
  },
  'cat tac nl rev fold expand unexpand fmt column strings od hexdump cmp comm bzcat xzcat': reader(),
  zcat: reader({recursive: '-r --recursive'}),
  'head tail': reader({valued: '-n -c --lines --bytes'}),
  cut: reader({valued: '-d -f -c -b --delimiter --fields --output-delimiter'}),
  paste: reader({valued: '-d --delimiters'}),
  join: reader({valued: '-t'}),
  wc: reader({indirect: '--files0-from'}),
  'md5sum sha1sum sha256sum sha512sum shasum cksum b2sum md5': reader({unsafe: '-c --check'}),
  base64: reader({reads: '--input', writes: '-o --output'}),
  xxd: (args, name) => {
    // Its long options have one dash, so only the plain ones can be told from a file to write.
    const isPlain = args.every(({text}) => !text.startsWith('-') || /^-([clsg]\d*|[pbiru])$/.test(text))
    return isPlain ? reader({valued: '-c -l -s -g', outputAt: 1})(args, name) : {...UNLISTED, uses: mentions(args)}
  },
  uniq: reader({valued: '-f -s -w', outputAt: 1}),
  sort: reader({
    valued: '-k -t -S --key --field-separator',
    writes: '-o --output -T --temporary-directory',
    indirect: '--files0-from',
    runs: '--compress-program',
  }),
  diff: reader({
    valued: '-U -C -I -x -W --exclude --label',
    reads: '-X --exclude-from',
    unsafe: '--from-file --to-file',
    recursive: 'always',
  }),
  file: reader({kind: 'list', indirect: '-f --files-from', reads: '-m --magic-file', unsafe: '-C --compile'}),
  ls: reader({kind: 'list', recursive: '-R --recursive', follows: '-L --dereference'}),
  'realpath readlink': reader({kind: 'list'}),
  stat: reader({kind: 'list', valued: '-c --format --printf'}),
  du: reader({kind: 'list', valued: '-d --max-depth', indirect: '--files0-from', recursive: '-a --all'}),
  tree: reader({
    kind: 'list',
    valued: '-L -I -P',
    depth: '-L',
    writes: '-o',
    unsafe: '-R --fromfile',
    recursive: 'always',
    follows: '-l',
  }),
})
