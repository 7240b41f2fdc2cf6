import {isSecretVariable} from '../../credentials.js'
import {Options} from '../options.js'
import {INLINE_CODE, type Profile, programs, READ_ONLY, RUNS_CODE, UNLISTED, using} from '../profile.js'
import type {Scope} from '../scope.js'
import {worst} from '../step.js'
import {riskOfSetting} from '../variables.js'
import {type Arg, isKnown, literalArg, unknownArg} from '../words.js'

const DECLARES = 'export declare typeset local readonly'
const READ_VALUED = '-d -n -N -p -t -u -i'

const nameOf = ({text}: Arg): string => text.split(/\+?=/, 1)[0] ?? ''
const valueIn = ({text}: Arg): string | undefined =>
  text.includes('=') ? text.slice(text.indexOf('=') + 1) : undefined

/** The shell evaluates an index in a name, and an index can hold a command. */
function setting(args: readonly Arg[], exported: boolean): Profile {
  const risks = args.map((arg) =>
    /^\w+$/.test(nameOf(arg)) ? riskOfSetting(nameOf(arg), valueIn(arg), exported) : INLINE_CODE,
  )
  return {...worst(READ_ONLY, ...risks), takesAnyText: args.every((arg) => isKnown(arg) || /^\w+=/.test(arg.word.text))}
}

function declare(args: readonly Arg[], name: string): Profile {
  const options = new Options(args)
  if (options.operands.length === 0)
    return {...READ_ONLY, exposes: options.has('-f -F') ? undefined : 'prints the whole environment'}
  const shown = options.has('-p')
    ? options.operands.find((arg) => !isKnown(arg) || isSecretVariable(arg.text))
    : undefined
  const aliased = options.has('-n')
    ? options.operands.map(valueIn).find((value) => isSecretVariable(value ?? ''))
    : undefined
  const profile = options.all.some((option) => !/^-[rxp]$/.test(option.name))
    ? INLINE_CODE
    : setting(options.operands, name === 'export' || options.has('-x'))
  return {...profile, exposes: shown ? `prints ${shown.text}` : aliased && `reads $${aliased}`}
}

function folderOf(args: readonly Arg[], name: string, home: string): Arg {
  const [target] = new Options(args).operands
  if (name === 'popd' || (name === 'pushd' && !target) || /^(-|\+\d+)$/.test(target?.text ?? ''))
    return unknownArg('$OLDPWD')
  return target ?? literalArg(home)
}

/** Notes what a builtin does to the shell that runs it. */
export function applyBuiltin(name: string, args: readonly Arg[], scope: Scope): void {
  if (name === 'cd' || name === 'pushd' || name === 'popd') {
    const target = folderOf(args, name, scope.environment.home)
    const before = scope.folders
    const searches = Boolean(scope.environment.env.CDPATH) && !/^[./]/.test(target.text)
    if (target.certainty !== 'unknown')
      scope.enter(target.text, {physically: args.some(({text}) => /^-\w*P/.test(text))})
    // With more than one operand, or with `pushd -n`, the shell stays where it is.
    if (!isKnown(target) || args.length > 1) scope.widen([...before, scope.environment.cwd])
    scope.folderUnknown ||= !isKnown(target) || searches
  } else if (DECLARES.split(' ').includes(name)) {
    for (const arg of args.filter(({text}) => text.includes('=')))
      scope.assign(nameOf(arg), arg.certainty === 'unknown' ? undefined : [valueIn(arg) ?? ''])
  } else if (['read', 'unset', 'mapfile', 'readarray'].includes(name))
    for (const arg of new Options(args, READ_VALUED).operands) scope.assign(arg.text, undefined)
  else if (name === 'shopt') scope.dotGlob = true
}

export const BUILTINS = programs({
  [DECLARES]: declare,
  'cd pushd popd': (args, name) => ({...READ_ONLY, uses: using('list', [folderOf(args, name, '~')])}),
  'read unset': (args) => setting(new Options(args, READ_VALUED).operands, false),
  wait: (args) => (args.length === 0 ? READ_ONLY : UNLISTED),
  set(args) {
    if (args.length === 0) return {...READ_ONLY, exposes: 'prints the whole environment'}
    return args.every(({text}) => /^([-+][euxo]+|pipefail|errexit|nounset)$/.test(text)) ? READ_ONLY : UNLISTED
  },
  'hash let mapfile readarray compgen': () => INLINE_CODE,
  'enable complete bind fc': () => RUNS_CODE,
})
