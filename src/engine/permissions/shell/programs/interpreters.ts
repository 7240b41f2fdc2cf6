import {isSecretVariable} from '../../credentials.js'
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
} from '../profile.js'
import {type Arg, isKnown, literalArg, unknownArg} from '../words.js'

/** The most quoted strings of one piece of code that are tried as paths. */
const MAX_STRINGS = 500
const WHOLE_ENVIRONMENT =
  /\b(?:process\.env|os\.environ|Deno\.env)\b(?![.[?]|\s*[=,}])|os\.environ\.(?:items|values|copy)|%ENV|\bENV\.(?:to_h|each|inspect)/
const ONE_VARIABLE = /(?:\benv(?:iron)?|\bENV|getenv)(?:\.get|\.fetch)?\W{1,3}(\w+)/g

/** What code plainly names: files in quotes, and secret variables. Code that hides the names is not caught. */
export function codeIn(code: readonly Arg[]): Pick<Profile, 'uses' | 'exposes' | 'code'> {
  const source = code.map(({text}) => text).join('\n')
  const strings = new Set(source.match(/(?<=["'`])[^\s"'`]{1,300}(?=["'`])/g))
  const secret = [...source.matchAll(ONE_VARIABLE)].map(([, name = '']) => name).find(isSecretVariable)
  const dumps = WHOLE_ENVIRONMENT.test(source) ? 'reads the whole environment' : undefined
  return {
    code: source,
    uses: using('mention', [...strings].slice(0, MAX_STRINGS).map(literalArg)),
    exposes: secret ? `reads $${secret}` : dumps,
  }
}

/** The programs that print their version for another argument than `--version`. */
export const VERSION_ARGUMENTS: ReadonlyMap<string, RegExp> = new Map([
  ...[...nameSet('node nodejs npm pnpm yarn bun tsc gem docker make ruby php lua')].map(
    (name) => [name, /^-v$/] as const,
  ),
  ...[...nameSet('python pip cargo rustc uv')].map((name) => [name, /^-V$/] as const),
  ['perl', /^-[vV]$/],
  ['java', /^-version$/],
  ['go', /^version$/],
])

export function asksForVersion([only, ...rest]: readonly Arg[], name: string): boolean {
  if (!only || rest.length > 0) return false
  return only.text === '--version' || VERSION_ARGUMENTS.get(name)?.test(only.text) === true
}

/** `inline` lists the options whose value is code. With neither that nor a file, the code comes from its input. */
function interpreter(inline: string, valued = '', needsNoFile = ''): Profiler {
  return (args, name) => {
    if (asksForVersion(args, name)) return READ_ONLY
    const options = new Options(args, `${inline} ${valued}`, {endAtOperand: true})
    const code = options.values(inline)
    const [file] = options.operands
    const loadsText = args.some(({text}) => /(^|=)data:/.test(text))
    const readsInput =
      !options.has(needsNoFile) && (!file || /^(-|\/dev\/.*)$/.test(file.text) || file.word.text.startsWith('<('))
    if (code.length === 0 && !loadsText && !readsInput) return {...UNLISTED, uses: mentions(args)}
    const {uses = [], ...inCode} = codeIn(code)
    const edits = args.some(({text}) => /^-[lpna0]*i/.test(text)) && code.length > 0
    return {
      ...INLINE_CODE,
      ...inCode,
      kind:
        code.length > 0 && code.every((arg) => arg.certainty !== 'unknown' || arg.head !== '') ? 'code' : 'piped code',
      uses: [...uses, ...using(edits ? 'write' : 'mention', options.operands)],
    }
  }
}

const node = interpreter('-e --eval -p --print', '-r --require --import --input-type --loader', '--test --run')

function shell(args: readonly Arg[], name: string): Profile {
  if (asksForVersion(args, name)) return READ_ONLY
  const signed = args.map((arg) => (/^\+[a-z]+$/i.test(arg.text) ? {...arg, text: `-${arg.text.slice(1)}`} : arg))
  // A shell takes the value of -o from the next word, even in the middle of `-oc`.
  const spread = signed.map((arg) =>
    /^-[a-z]*o[a-z]+$/i.test(arg.text) ? {...arg, text: arg.text.replace(/(o)(.+)/i, '$2$1')} : arg,
  )
  const options = new Options(spread, '-o -O --rcfile --init-file', {endAtOperand: true})
  const [first, ...rest] = options.operands
  const isFile =
    first && !options.has('-c -s') && !/^(-|\/dev\/.*)$/.test(first.text) && !first.word.text.startsWith('<(')
  if (isFile) return {...UNLISTED, uses: mentions(options.operands)}
  const script = options.has('-c')
    ? (first ?? unknownArg('$SCRIPT'))
    : first?.word.text.startsWith('<(')
      ? first
      : 'stdin'
  const isPlain =
    ['bash', 'sh', 'dash'].includes(name) &&
    options.all.every(
      ({name, value}) => /^-([ceuxl]|-(login|norc|noprofile))$/.test(name) || value?.text === 'pipefail',
    )
  return {...(isPlain ? READ_ONLY : INLINE_CODE), transparent: isPlain, runs: [{script}], uses: mentions(rest)}
}

/** Words that the shell joins with spaces and reads again. */
export function joined(args: readonly Arg[]): Arg {
  const text = args.map((arg) => arg.text).join(' ')
  return args.every(isKnown) ? literalArg(text) : unknownArg(text)
}

export const INTERPRETERS = programs({
  'bash sh dash zsh ksh ash fish csh tcsh': shell,
  eval: (args) => ({...INLINE_CODE, runs: [{script: joined(args), sameShell: true}]}),
  trap: (args) => ({
    ...INLINE_CODE,
    runs: args
      .filter(({text}) => !text.startsWith('-'))
      .slice(0, 1)
      .map((script) => ({script})),
  }),
  alias: (args) => ({
    ...RUNS_CODE,
    runs: args.map((arg) => ({script: {...arg, text: `${arg.text.replace(/^[^=]*=?/, '')} "$@"`}})),
  }),
  'source .': ([file, ...rest]) =>
    file && isKnown(file) && !file.text.startsWith('/dev/')
      ? {...UNLISTED, uses: [...using('read', [file]), ...mentions(rest)]}
      : {
          ...RUNS_CODE,
          uses: mentions(file ? [file] : []),
          runs: [{script: file?.text.startsWith('/dev/') ? 'stdin' : unknownArg('$SCRIPT')}],
        },
  'node nodejs tsx ts-node': (args, name) =>
    node(
      args.map((arg) => (/^-(pe|ep)$/.test(arg.text) ? {...arg, text: '-e'} : arg)),
      name,
    ),
  'python pypy': (args, name) => {
    // After -m, the options are the module's own.
    const module = args.findIndex(
      ({text}) => /^-[a-zA-Z]*m/.test(text) || !text.startsWith('-') || /^-[a-zA-Z]*c/.test(text),
    )
    if (!/^-[^c]*m/.test(args[module]?.text ?? '')) return interpreter('-c', '-W -X')(args, name)
    // `python -m pip` is pip.
    const runs = args[module]?.text.endsWith('m') ? [{args: args.slice(module + 1)}] : []
    return {...UNLISTED, uses: mentions(args), covers: true, runs}
  },
  'perl ruby': interpreter('-e -E', '-I -M -r'),
  php: interpreter('-r -R -B -E', '-d', '-S'),
  'lua luajit Rscript osascript': interpreter('-e --eval'),
  julia: interpreter('-e --eval -E --print'),
  'pwsh powershell': (args) => ({...INLINE_CODE, ...codeIn(args)}),
})
