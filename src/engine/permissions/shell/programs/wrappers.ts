import {Options} from '../options.js'
import {
  INLINE_CODE,
  type Profile,
  type Profiler,
  programs,
  READ_ONLY,
  RUNS_CODE,
  UNLISTED,
  using,
  WRITES,
} from '../profile.js'
import type {Risk} from '../step.js'
import {type Arg, isKnown, literalArg, unknownArg} from '../words.js'
import {joined} from './interpreters.js'
import {unlisted} from './tools.js'

const ELEVATES: Risk = {tier: 'guarded', why: 'runs as another user'}

const SCRIPT_OPTIONS = '-c --command --session-command'

/** Stands for the arguments that xargs reads. */
export const XARGS_INPUT: Arg = {...unknownArg('$INPUT'), word: {text: ''}}

const ownOptions = (args: readonly Arg[], valued = ''): Options => new Options(args, valued, {endAtOperand: true})
const passing = (args: readonly Arg[]): Profile =>
  args.length > 0 ? {...READ_ONLY, transparent: true, runs: [{args}]} : READ_ONLY

/** A program that runs the rest of its arguments, after `skip` operands of its own. */
function wrapper(valued = '', skip = 0, risk?: Risk): Profiler {
  return (args) => {
    const inner = ownOptions(args, valued).operands.slice(skip)
    return risk ? {...risk, runs: inner.length > 0 ? [{args: inner}] : []} : passing(inner)
  }
}

/** `strace` and `ltrace`, which write their trace to the file after `-o`. */
function tracer(valued: string): Profiler {
  return (args, name) => ({
    ...wrapper(valued, 0, INLINE_CODE)(args, name),
    uses: using('write', ownOptions(args, valued).values('-o --output')),
  })
}

function splitAssignments(operands: readonly Arg[]): {assignments: Arg[]; command: Arg[]} {
  const end = operands.findIndex(({text}) => !text.includes('=') && text !== '-')
  const count = end < 0 ? operands.length : end
  return {assignments: operands.slice(0, count).filter(({text}) => text !== '-'), command: operands.slice(count)}
}

function env(args: readonly Arg[]): Profile {
  const options = ownOptions(args, '-u -C -S -P -a --unset --chdir --split-string --argv0')
  const {assignments, command} = splitAssignments(options.operands)
  const split = options.values('-S --split-string')
  if (split.length > 0)
    return {...RUNS_CODE, runs: [{script: joined([literalArg('env'), ...split, ...options.operands])}]}
  if (command.length === 0) return {...READ_ONLY, exposes: 'prints the whole environment'}
  const profile = {...passing(command), assignments, folders: options.values('-C --chdir')}
  return options.has('-P -a --argv0') ? {...profile, ...RUNS_CODE, transparent: false} : profile
}

function xargs(args: readonly Arg[]): Profile {
  const options = ownOptions(
    args,
    '-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var',
  )
  const command = options.operands.length > 0 ? options.operands : [literalArg('echo')]
  const joinedMarker = args.map(({text}) => /^-[0rtx]*i(.+)/.exec(text)?.[1]).find(Boolean)
  const marker =
    options.values('-I -J --replace')[0]?.text ?? (options.has('-i --replace') ? (joinedMarker ?? '{}') : undefined)
  const filled = command.map(
    (arg): Arg =>
      marker && arg.text.includes(marker)
        ? {...arg, certainty: 'unknown', head: arg.head.split(marker, 1)[0] ?? ''}
        : arg,
  )
  const profile = {
    ...passing(marker ? filled : [...command, XARGS_INPUT]),
    uses: using('read', options.values('-a --arg-file')),
  }
  return options.has('--process-slot-var') ? {...profile, ...RUNS_CODE, transparent: false} : profile
}

function sudo(args: readonly Arg[]): Profile {
  const options = ownOptions(
    args,
    '-u -g -p -C -D -R -T -U -r -t --user --group --prompt --chdir --chroot --role --type --unit --setenv',
  )
  const {assignments, command} = splitAssignments(options.operands)
  return {
    ...ELEVATES,
    assignments,
    folders: options.values('-D --chdir'),
    runs: command.length > 0 ? [{args: command}] : [],
  }
}

/** A tool that sets up an environment for the command that begins at `start`; with 0, it usually runs none. */
function launcher(args: readonly Arg[], start: number, runs = start > 0): Profile {
  if (!runs) return unlisted(args)
  return {...unlisted(args.slice(0, start)), covers: true, runs: [{args: args.slice(start)}]}
}

/** A program that hands the value of `-c` to a shell. `otherwise` finds a command that is given as arguments. */
function withScript(risk: Risk, otherwise?: Profiler): Profiler {
  return (args, name) => {
    const scripts = new Options(args, SCRIPT_OPTIONS).values(SCRIPT_OPTIONS)
    // In `flock file grep -c x`, the -c belongs to the command, so both readings are judged.
    const {runs = []} = otherwise?.(args, name) ?? {}
    const commands = runs.filter((inner) => 'args' in inner && !inner.args[0]?.text.startsWith('-'))
    return {...risk, runs: [...scripts.map((script) => ({script})), ...commands]}
  }
}

export const WRAPPERS = programs({
  env,
  xargs,
  'sudo doas pkexec run0': sudo,
  su: withScript(ELEVATES),
  runuser: withScript(ELEVATES, wrapper('-u -g -G -w --user --group --supp-group', 0, ELEVATES)),
  'timeout gtimeout': wrapper('-k -s --kill-after --signal', 1),
  nice: wrapper('-n --adjustment'),
  stdbuf: wrapper('-i -o -e --input --output --error'),
  'nohup builtin busybox': wrapper(),
  'cross-env'(args) {
    const {assignments, command} = splitAssignments(args)
    return {...UNLISTED, covers: true, assignments, runs: [{args: command}]}
  },
  corepack: (args) => ({...UNLISTED, covers: true, runs: [{args}]}),
  direnv: (args) => launcher(args, args[0]?.text === 'exec' ? 2 : 0),
  dotenv(args) {
    const dashes = args.findIndex(({text}) => text === '--')
    const {operands} = ownOptions(args, '-e -f -v -c -p -q --file --quote --export')
    // Python's dotenv has subcommands, of which `run` starts a command. The others take the command at once.
    const command = operands[0]?.text === 'run' ? ownOptions(operands.slice(1)).operands : operands
    return launcher(args, dashes >= 0 ? dashes + 1 : args.length - command.length, dashes >= 0 || command.length > 0)
  },
  'dotenvx mise doppler op aws-vault': (args) => launcher(args, args.findIndex(({text}) => text === '--') + 1),
  exec: (args) => (args[0]?.text.startsWith('-') ? wrapper('-a', 0, RUNS_CODE)(args, 'exec') : passing(args)),
  command(args) {
    const options = ownOptions(args)
    return options.has('-v -V') && args.every(isKnown) ? READ_ONLY : passing(options.operands)
  },
  time(args) {
    const options = ownOptions(args, '-f -o --format --output')
    const outputs = options.values('-o --output')
    return outputs.length > 0
      ? {...WRITES, uses: using('write', outputs), runs: [{args: options.operands}]}
      : passing(options.operands)
  },
  'setsid unbuffer chronic': wrapper('', 0, UNLISTED),
  caffeinate: wrapper('-t -w', 0, UNLISTED),
  'xvfb-run': wrapper('-e -f -n -p -s -w --error-file --auth-file --server-num --server-args --wait', 0, UNLISTED),
  // On Linux it only prints a name. On macOS it runs a program, after options such as -x86_64 and -arch arm64.
  arch(args) {
    const start = args.findIndex(
      ({text}, at) => !text.startsWith('-') && !/^-(arch|[de])$/.test(args[at - 1]?.text ?? ''),
    )
    if (start >= 0) return {...UNLISTED, runs: [{args: args.slice(start)}]}
    return args.every(isKnown) ? READ_ONLY : UNLISTED
  },
  'sandbox-exec': wrapper('-f -n -p -D', 0, UNLISTED),
  ionice: wrapper('-c -n --class --classdata', 0, UNLISTED),
  'taskset chrt': wrapper('', 1, UNLISTED),
  strace: tracer('-a -b -e -E -I -o -O -p -P -s -S -u -U -X --output'),
  ltrace: tracer('-a -A -D -e -F -l -n -o -p -s -u -w -x --output'),
  unshare: wrapper('-R -w -S -G --root --wd --setuid --setgid --propagation --map-user --map-group', 0, RUNS_CODE),
  nsenter: wrapper('-t -S -G --target --setuid --setgid', 0, RUNS_CODE),
  fakeroot: wrapper('-l -f -i -s -b --lib --faked', 0, RUNS_CODE),
  chroot: wrapper('', 1, ELEVATES),
  flock: withScript(UNLISTED, wrapper('-w -E --timeout --wait --conflict-exit-code', 1, UNLISTED)),
  // On macOS the command follows the log file: `script -q /dev/null make`.
  script: withScript(RUNS_CODE, wrapper('-c -t --command', 1, RUNS_CODE)),
  watch: (args) => ({...UNLISTED, runs: [{script: joined(ownOptions(args, '-n --interval').operands)}]}),
  parallel: () => ({...RUNS_CODE, runs: [{script: unknownArg('$COMMAND')}]}),
})
