// The parser of `cc name` and `/name`. It accepts what oclif's does, and words its errors alike,
// so that our commands and a plugin's feel the same.
import {UsageError} from '../../core/errors.js'
import type {Args, Flag, Flags, NumberFlag, StringFlag, Values} from './flags.js'

export interface Syntax<F extends Flags = Flags, A extends Args = Args> {
  flags?: F
  args?: A
  /** False allows more positional words than `args` names. */
  strict?: boolean
  /** A word such as `- a list item` or `--- a/file` is text, although it begins with a dash. */
  freeText?: boolean
}

export interface Parsed<F, A> {
  flags: F
  args: A
  /** Every word that is neither a flag nor a flag's value, those in `args` included. */
  positionals: string[]
}

/** The words do not fit the command's syntax. Each adapter adds its own pointer to help. */
export class ParseError extends UsageError {
  constructor(
    readonly fault: string,
    /** Whether quotes around a text would have prevented it. */
    readonly mayBeText = false,
  ) {
    super(`${fault}\nSee more help with --help`)
  }
}

/** `-p`, `-pc` and `--name[=value]` are flags; `- a list item` and `--- a/file` are text. */
export const isFlag = (word: string): boolean => /^(?:-[a-zA-Z]\S*|--[a-zA-Z][\w-]*(?:=.*)?)$/s.test(word)

const nounFor = (noun: string, {length}: unknown[]): string => (length === 1 ? noun : `${noun}s`)

interface Found {
  name: string
  flag: Flag
  isNegated?: boolean
}

function findFlag(word: string, flags: Flags): Found | undefined {
  if (!word.startsWith('-') || word === '-') return undefined
  const all = Object.entries(flags).map(([name, flag]) => ({name, flag}))
  if (!word.startsWith('--')) return all.find(({flag}) => flag.char === word[1])
  const named = (long: string) => all.find(({name, flag}) => name === long || flag.aliases?.includes(long))
  const negated = word.startsWith('--no-') ? named(word.slice(5)) : undefined
  const mayNegate = negated?.flag.type === 'boolean' && negated.flag.allowNo
  return named(word.slice(2)) ?? (mayNegate ? {...negated, isNegated: true} : undefined)
}

/** How many of the words after a flag's value are further values. */
function furtherValues(flag: Flag, rest: readonly string[]): number {
  const other = rest.findIndex((word) => flag.type !== 'string' || !flag.moreValues?.test(word))
  return other < 0 ? rest.length : other
}

/** How many words at the start are flags and their values. */
export function leadingFlags(words: readonly string[], flags: Flags): number {
  let count = 0
  for (let word = words[0]; word !== undefined && isFlag(word); word = words[count]) {
    const flag = word.startsWith('--') || word.length === 2 ? findFlag(word, flags)?.flag : undefined
    count += flag && flag.type !== 'boolean' ? 2 + furtherValues(flag, words.slice(count + 2)) : 1
  }
  return count
}

function numberOf(name: string, {type, min, max}: NumberFlag, text: string): number {
  const refuse = (fault: string): never => {
    throw new ParseError(`Parsing --${name} \n\t${fault}`)
  }
  if (type === 'dollars' && !/^\$?(\d+\.?\d*|\.\d+)$/.test(text.trim()))
    refuse(`takes an amount in US dollars, such as --${name} 2.50, not "${text}".`)
  if (type === 'integer' && !/^-?\d+$/.test(text)) refuse(`Expected an integer but received: ${text}`)
  const value = Number(text.replace('$', ''))
  const kind = type === 'integer' ? 'an integer' : 'an amount'
  if (min !== undefined && value < min) refuse(`Expected ${kind} greater than or equal to ${min} but received: ${text}`)
  if (max !== undefined && value > max) refuse(`Expected ${kind} less than or equal to ${max} but received: ${text}`)
  return value
}

function convert(name: string, flag: StringFlag | NumberFlag, text: string): string | number {
  if (flag.type !== 'string') return numberOf(name, flag, text)
  if (flag.options && !flag.options.includes(text))
    throw new ParseError(`Expected --${name}=${text} to be one of: ${flag.options.join(', ')}`)
  return text
}

/** Takes a flag's value from the front of `rest`. */
function takeValue({name, flag}: Found, rest: string[], flags: Flags): string {
  const {optionalValue, anyValue, options} = flag as StringFlag
  const [next] = rest
  if (optionalValue && !optionalValue.accepts.test(next ?? '')) return optionalValue.bare
  if (next !== undefined && (anyValue || !findFlag(next, flags))) return rest.shift() as string
  throw new ParseError(`Flag --${name} expects ${options ? `one of these values: ${options.join(', ')}` : 'a value'}`)
}

/** A flag's spelling, and what is joined to it: `--name=value`, `-nvalue`, or the `c` of `-pc`. */
function splitFlag(word: string): [spelling: string, joined: string | undefined] {
  if (!word.startsWith('--')) return [word.slice(0, 2), word.slice(2) || undefined]
  const equals = word.indexOf('=')
  return equals < 0 ? [word, undefined] : [word.slice(0, equals), word.slice(equals + 1)]
}

function readWords(words: readonly string[], {flags = {}, freeText, strict = true}: Syntax) {
  const given: Record<string, unknown> = {}
  const positionals: string[] = []
  const unknown: string[] = []
  const rest = [...words]
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [spelling, joined] = splitFlag(word)
    const isText = freeText ? !isFlag(word) : !/^-\D/.test(word)
    const found = isText ? undefined : findFlag(spelling, flags)
    const isLong = word.startsWith('--')
    if (word === '--') positionals.push(...rest.splice(0))
    else if (!found) (isText ? positionals : unknown).push(word)
    else if (found.flag.type === 'boolean') {
      given[found.name] = !found.isNegated
      if (joined !== undefined) rest.unshift(isLong ? joined : `-${joined}`)
    } else {
      const {name, flag} = found
      if (name in given && !flag.multiple) throw new ParseError(`Flag --${name} can only be specified once`)
      const text = (isLong ? joined : joined?.replace(/^=/, '')) ?? takeValue(found, rest, flags)
      const value = convert(name, flag, text)
      const more = joined === undefined ? rest.splice(0, furtherValues(flag, rest)) : []
      given[name] = flag.multiple ? [...((given[name] as unknown[]) ?? []), value, ...more] : value
    }
  }
  if (unknown.length > 0)
    throw new ParseError(`Nonexistent ${nounFor('flag', unknown)}: ${unknown.join(', ')}`, !strict)
  return {given, positionals}
}

function checkPositionals(positionals: string[], {args = {}, strict = true}: Syntax): void {
  const extra = strict ? positionals.slice(Object.keys(args).length) : []
  if (extra.length > 0) throw new ParseError(`Unexpected ${nounFor('argument', extra)}: ${extra.join(', ')}`, true)
  const missing = Object.entries(args).filter(([, {required}], index) => required && index >= positionals.length)
  if (missing.length === 0) return
  const width = Math.max(...missing.map(([name]) => name.length))
  const rows = missing.map(([name, {description = ''}]) => `${name.padEnd(width)}  ${description}`)
  throw new ParseError([`Missing ${missing.length} required ${nounFor('arg', missing)}:`, ...rows].join('\n'))
}

function checkCombination(given: Record<string, unknown>, flags: Flags): void {
  const faults = Object.entries(flags).flatMap(([name, {dependsOn = [], exclusive = []}]) => {
    if (!(name in given)) return []
    const rival = exclusive.find((other) => other in given)
    if (rival) return `--${rival}=${given[rival]} cannot also be provided when using --${name}`
    if (dependsOn.every((other) => other in given)) return []
    return `All of the following must be provided when using --${name}: --${dependsOn.join(', --')}`
  })
  if (faults.length > 0)
    throw new ParseError(`The following ${nounFor('error', faults)} occurred:\n  ${faults.join('\n  ')}`)
}

const defined = (entries: [string, unknown][]) => Object.fromEntries(entries.filter(([, value]) => value !== undefined))

export function parseWords<F extends Flags, A extends Args>(
  words: readonly string[],
  syntax: Syntax<F, A>,
): Parsed<Values<F>, Values<A>> {
  const {flags = {}, args = {}}: Syntax = syntax
  const {given, positionals} = readWords(words, syntax)
  checkPositionals(positionals, syntax)
  checkCombination(given, flags)
  const defaults = defined(Object.entries(flags).map(([name, flag]) => [name, (flag as StringFlag).default]))
  return {
    flags: {...defaults, ...given} as Values<F>,
    args: defined(Object.entries(args).map(([name, arg], at) => [name, positionals[at] ?? arg.default])) as Values<A>,
    positionals,
  }
}

/** What follows a parser's fault in a conversation. */
export function pointToHelp(name: string, mayBeText: boolean): string {
  const hint = mayBeText ? 'If that is part of a text, put the whole text in quotes. ' : ''
  return `${hint}Type /help ${name} for its arguments.`
}
