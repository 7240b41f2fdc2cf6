import {Options} from '../options.js'
import {INLINE_CODE, type Profile, programs, READ_ONLY, UNLISTED, using, WRITES} from '../profile.js'
import {worst} from '../step.js'
import type {Arg} from '../words.js'
import {codeIn} from './interpreters.js'

// `[^/]` aside, brackets may not hold the delimiter or a backslash, since versions of sed disagree on where such a pattern ends.
const upTo = (end: string): string =>
  String.raw`(?:\\.|\[\^[${end}]\]|\[\^?(?:\[:\w+:\]|[^\][\\${end}\n])+\]|[^\\[${end}\n])*`
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\+\d+|\$|/${upTo('/')}/I?)`
const SUBSTITUTION = [...'/|#,@:']
  .map((end) => String.raw`s[${end}]${upTo(end)}[${end}](?:\\.|[^\\${end}\n])*[${end}][gpiIm\d]*`)
  .join('|')
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?:,${ADDRESS})?)? *!? *(?:\{|(?:[pPdDnNgGhHxl=}]|[qQ] ?\d*|${SUBSTITUTION})(?= *(?:[;\n}]|$)))`,
  'gy',
)
const SED_RUNS = /(^|[;\n{}\d$/!]) *[gpiIm]*e[gpiIm]*( |;|\n|\}|$)/

/** Whether a sed script only prints: no `e`, `r` or `w`, and nothing that we cannot read. */
const onlyPrints = (script: string): boolean => /^[\s;]*$/.test(script.replace(SED_COMMAND, ''))

function sed(given: readonly Arg[]): Profile {
  // BSD sed takes an empty suffix as an argument of its own, and GNU sed takes any suffix joined to -i.
  const args = given
    .filter(({text}, index) => text !== '' || given[index - 1]?.text !== '-i')
    .map((arg) => ({...arg, text: arg.text.replace(/^(-[nrEsuz]*[iI]).+/s, '$1')}))
  const options = new Options(args, '-e -f -l --expression --file')
  const hasScript = options.has('-e -f --expression --file')
  const scripts = hasScript ? options.values('-e --expression') : options.operands.slice(0, 1)
  const files = options.operands.slice(hasScript ? 0 : 1)
  const edits = options.has('-i -I --in-place')
  const unclear = scripts.filter(({text}) => !onlyPrints(text))
  const isPlain = options.all.every(({name}) =>
    /^(-[nrEsuzeiI]|--(quiet|silent|regexp-extended|expression|in-place|posix))$/.test(name),
  )
  const named = (command: string): Arg[] =>
    unclear.flatMap((arg) =>
      [...arg.text.matchAll(new RegExp(`(?:^|[;\\n{\\d$/|#]) *[gp]*[${command}] +(.+)`, 'g'))].map(([, text = '']) => ({
        ...arg,
        text,
      })),
    )
  return {
    ...worst(
      READ_ONLY,
      edits && WRITES,
      (unclear.length > 0 || !isPlain) && UNLISTED,
      unclear.some(({text}) => SED_RUNS.test(text)) && INLINE_CODE,
    ),
    uses: [
      ...using(edits ? 'write' : 'read', files),
      ...using('read', options.values('-f --file')),
      ...using('mention', named('rR')),
      ...using('write', named('wW')),
    ],
  }
}

function awk(args: readonly Arg[]): Profile {
  const options = new Options(args, '-F -v -f -i -e', {endAtOperand: true})
  const hasProgram = options.has('-f -e')
  const code = hasProgram ? options.values('-e') : options.operands.slice(0, 1)
  const program = code.map(({text}) => text).join('\n')
  const files = options.operands.slice(hasProgram ? 0 : 1).filter(({text}) => !/^\w+=/.test(text))
  const edits = options.values('-i').some(({text}) => text.includes('inplace'))
  // Strings can be told from code only when no regular expression or comment may hold a quote.
  const stripped = program.replace(/"(?:[^"\\\n]|\\.)*"/g, '""')
  const bare = /[/#]/.test(stripped) ? program : stripped
  // A `>` or `|` redirects only after print; before it, it compares.
  const isPlain =
    options.all.every(({name}) => name === '-F' || name === '-v') && !/getline|ARGV|SYMTAB|@|print.*[>|]/s.test(bare)
  const runs = /system\s*[(\\]|\|&?\s*(getline|")/.test(bare)
  const inCode = codeIn(code)
  return {
    ...worst(READ_ONLY, !isPlain && UNLISTED, runs && INLINE_CODE),
    code: runs ? program : undefined,
    exposes: program.includes('ENVIRON') ? 'reads the environment' : undefined,
    uses: [
      ...using(edits ? 'write' : 'read', files),
      ...using('read', options.values('-f')),
      ...(isPlain && !runs ? [] : (inCode.uses ?? [])),
    ],
  }
}

function jq(given: readonly Arg[]): Profile {
  const isBinding = (index: number, options: RegExp): boolean => options.test(given[index]?.text ?? '')
  const bound = given.filter((_, index) => isBinding(index - 2, /^--(raw|slurp|arg)file$/))
  const args = given.filter(
    (_, index) => ![0, 1, 2].some((back) => isBinding(index - back, /^--(arg(json|file)?|(raw|slurp)file)$/)),
  )
  const options = new Options(args, '--indent -L')
  const fromFile = options.has('-f --from-file --run-tests')
  const filter = fromFile ? '' : (options.operands[0]?.text ?? '')
  return {
    ...(fromFile || /(^|[\s;])(import|include)\b/.test(filter) ? UNLISTED : READ_ONLY),
    exposes: /\$ENV\b|(?<![.\w"$])env\b(?!\s*:)/.test(filter) ? 'reads the environment' : undefined,
    uses: using('read', [...bound, ...options.operands.slice(fromFile ? 0 : 1)]),
  }
}

export const FILTERS = programs({'sed gsed': sed, 'awk gawk mawk nawk': awk, jq})
