import path from 'node:path'
import type {Word, WordPart} from 'unbash'
import type {Traversal} from '../access.js'
import {isSecretVariable} from '../credentials.js'
import {escapeGlob, GLOB_CHARACTER, unescapeGlob} from '../glob.js'
import {expandBraces, expandGlob, MAX_EXPANSIONS} from './pathnames.js'
import type {Scope} from './scope.js'

/** One argument, after expansion. */
export interface Arg {
  text: string
  /** `guessed` text holds variables as we last saw them; `unknown` text still holds the shell's syntax. */
  certainty: 'known' | 'guessed' | 'unknown'
  /** The start of the text, up to the first part that is computed. */
  head: string
  /** The word that it came from, which several arguments may share. */
  word: {text: string}
  /** The glob that it came from. */
  glob?: string
  /** Set when it stands for each file under a folder, as `{}` does for find. */
  traversal?: Traversal
}

export const isKnown = ({certainty}: Arg): boolean => certainty === 'known'
export const literalArg = (text: string): Arg => ({text, certainty: 'known', head: text, word: {text}})
export const unknownArg = (text: string): Arg => ({text, certainty: 'unknown', head: '', word: {text}})

/** The part of an argument after `start` characters, such as the value of `--file=x`. */
export function tailOf(arg: Arg, start: number): Arg {
  return {...arg, text: arg.text.slice(start), head: arg.head.slice(start)}
}

/** What one part of a word may become, as glob patterns. NUL marks where the shell would split the word. */
interface Expansion {
  patterns: readonly string[]
  certainty: Arg['certainty']
}

const MKTEMP =
  /^(?:\$\(|`)\s*mktemp(?: -[dq]+| --directory| --suffix[= ][\w.]+| -d?t [\w.-]+| (\/tmp)\/[\w.-]+)*\s*[)`]$/

const exactly = (...patterns: string[]): Expansion => ({patterns, certainty: 'known'})
const quotedText = (text: string): string => escapeGlob(text).replaceAll('~', '\\~')
const computed = (source: string): Expansion => ({patterns: [quotedText(source)], certainty: 'unknown'})

function valuesOf(name: string, {variables, folders, environment}: Scope): readonly string[] | undefined {
  if (variables.has(name)) return variables.get(name)
  if (name === 'PWD') return folders
  if (name === '$' && environment.temporary) return ['PID']
  const value = isSecretVariable(name) || !Object.hasOwn(environment.env, name) ? undefined : environment.env[name]
  return value === undefined ? undefined : [value]
}

function variable(name: string, source: string, isQuoted: boolean, scope: Scope): Expansion {
  if (name === 'HOME' && !scope.variables.has(name)) return exactly(quotedText(scope.environment.home))
  const values = valuesOf(name, scope)
  if (!values?.length) return computed(source)
  const unquoted = (value: string): string => value.replace(/[\\~{]/g, '\\$&').replace(/\s+/g, '\0')
  return {patterns: values.map(isQuoted ? quotedText : unquoted), certainty: 'guessed'}
}

function expansionsOf(part: WordPart, isQuoted: boolean, scope: Scope): Expansion[] {
  switch (part.type) {
    case 'Literal':
      return [
        exactly(
          !isQuoted && part.text.replaceAll('\\\n', '').startsWith('~')
            ? escapeGlob(part.value)
            : quotedText(part.value),
        ),
      ]
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [exactly(quotedText(part.value.split('\0', 1)[0] ?? ''))]
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.flatMap((child) => expansionsOf(child, true, scope))
    case 'Glob':
      return [/['"\\$`]/.test(part.text) ? {patterns: ['?'], certainty: 'guessed'} : exactly(part.text)]
    case 'BraceExpansion': {
      const words = expandBraces(part.text)
      return [words ? exactly(...words) : computed(part.text)]
    }
    case 'SimpleExpansion':
      return [variable(part.text.slice(1), part.text, isQuoted, scope)]
    case 'ParameterExpansion': {
      if (part.prefix || part.index) return [computed(part.text)]
      const value = variable(part.parameter, part.text, isQuoted, scope)
      if (!part.operation) return [value]
      const hasDefault = part.operation.type === 'Default' && !part.operation.operator.endsWith('+')
      if (!hasDefault) return [computed(part.text)]
      const guess = value.certainty === 'unknown' ? expandWord(part.operation.operand, scope) : undefined
      if (!guess) return [{...value, certainty: 'guessed'}]
      const isUsable = guess.length > 0 && guess.every(({certainty}) => certainty !== 'unknown')
      return [isUsable ? {patterns: guess.map(({text}) => quotedText(text)), certainty: 'guessed'} : value]
    }
    default:
      if (scope.environment.temporary && MKTEMP.test(part.text))
        return [exactly(quotedText(`${MKTEMP.exec(part.text)?.[1] ?? scope.environment.temporary}/tmp.XXXXXXXXXX`))]
      return [
        /^\$\(\s*pwd\s*\)$|^`pwd`$/.test(part.text) ? variable('PWD', part.text, isQuoted, scope) : computed(part.text),
      ]
  }
}

function expandTilde(pattern: string, scope: Scope): {pattern: string; isCertain: boolean} {
  const [tilde, user] = /^~([\w.+-]*)(?=\/|$)/.exec(pattern) ?? []
  if (tilde === undefined) return {pattern, isCertain: true}
  const {home} = scope.environment
  const others = user === 'root' ? '/root' : user === '+' ? scope.folders[0] : path.join(path.dirname(home), user ?? '')
  const folder = user === '' ? (scope.variables.get('HOME')?.[0] ?? home) : (others ?? home)
  return {
    pattern: escapeGlob(folder) + pattern.slice(tilde.length),
    isCertain: user === '' && !scope.variables.has('HOME'),
  }
}

function argsOf(written: string, base: Pick<Arg, 'certainty' | 'word'>, head: string, scope: Scope): Arg[] {
  const {pattern, isCertain} = expandTilde(written, scope)
  const isGlob = GLOB_CHARACTER.test(pattern)
  const matches = isGlob ? expandGlob(pattern, scope) : []
  const isLoose = !isCertain || (isGlob && scope.folderUnknown)
  const certainty = matches ? (isLoose && base.certainty === 'known' ? 'guessed' : base.certainty) : 'unknown'
  const glob = isGlob ? unescapeGlob(pattern) : undefined
  return (matches?.length ? matches : [unescapeGlob(pattern)]).map((text) => ({
    text,
    certainty,
    head: certainty === 'known' ? text : isCertain && !isGlob ? head : '',
    word: base.word,
    glob,
  }))
}

/** The arguments that the shell makes of a word, as far as that can be known without running anything. */
export function expandWord(word: Word, scope: Scope): Arg[] {
  if (!word.parts && !word.text.includes('~')) return [{text: word.value, certainty: 'known', head: word.value, word}]
  const parts = word.parts ?? [{type: 'Literal', text: word.text, value: word.value, pos: word.pos, end: word.end}]
  let patterns = ['']
  let certainty: Arg['certainty'] = 'known'
  let head = ''
  for (const expansion of parts.flatMap((part) => expansionsOf(part, false, scope))) {
    if (patterns.length * expansion.patterns.length > MAX_EXPANSIONS) return [{...unknownArg(word.text), word}]
    patterns = patterns.flatMap((start) => expansion.patterns.map((pattern) => start + pattern))
    if (certainty !== 'unknown' && expansion.certainty !== 'known') certainty = expansion.certainty
    if (certainty === 'known') head = patterns.length === 1 ? unescapeGlob(patterns[0] ?? '') : head
  }
  // The shell drops a word that braces or splitting leave empty, but keeps "".
  const keepsEmpty = /['"]/.test(word.text)
  return patterns
    .flatMap((pattern) => pattern.split('\0'))
    .filter((pattern) => keepsEmpty || pattern !== '' || certainty !== 'known')
    .flatMap((pattern) => argsOf(pattern, {certainty, word}, head, scope))
}
