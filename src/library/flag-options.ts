// The flags of `cc agent -p` as a program's options. scripts/library.mjs writes their typings from the same flags.

import type {AgentFlags} from '../commands/agent-flags.js'
import {agentFlags} from '../commands/agent-flags.js'
import {UsageError} from '../core/errors.js'
import {nearestName} from '../core/nearest.js'
import {type Flag, ParseError, parseWords} from '../engine/commands/index.js'

export type FlagOptions = object

/** About stdin and stdout, which a program does not use. */
const STREAM_FLAGS = [
  'output-format',
  'input-format',
  'include-partial-messages',
  'replay-user-messages',
  'permission-prompt-tool',
  'stdin',
  'verbose',
]

const camelCase = (name: string): string => name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())

/** Each option's flag. One that can be negated is there as `noName` too. */
export function flagsByOption(): Map<string, {name: string; flag: Flag}> {
  const entries = Object.entries<Flag>(agentFlags)
    .filter(([name, {hidden}]) => !hidden && !STREAM_FLAGS.includes(name))
    .flatMap(([name, flag]): {name: string; flag: Flag}[] => [
      {name, flag},
      ...(flag.type === 'boolean' && flag.allowNo
        ? [
            {
              name: `no-${name}`,
              flag: {type: 'boolean' as const, description: `The same as \`${camelCase(name)}: false\``},
            },
          ]
        : []),
    ])
  return new Map(entries.map((entry) => [camelCase(entry.name), entry]))
}

function wordsOf(option: string, value: unknown, name: string, flag: Flag): string[] {
  const refuse = (expected: string): never => {
    throw new UsageError(`The option ${option} takes ${expected}, not ${JSON.stringify(value) ?? typeof value}.`)
  }
  if (flag.type === 'boolean') {
    if (typeof value !== 'boolean') refuse('true or false')
    return value ? [`--${name}`] : flag.allowNo ? [`--no-${name}`] : []
  }
  const bare = flag.type === 'string' && flag.optionalValue?.bare
  if (bare && typeof value === 'boolean') return value ? [`--${name}=${bare}`] : []
  const values: unknown[] = flag.multiple && Array.isArray(value) ? value : [value]
  // An empty list of tools or sources means none, which is not the same as leaving the option out.
  if (values.length === 0) return /tools|sources/.test(name) ? [`--${name}=`] : []
  return values.map((each) => {
    if (typeof each === 'string' || typeof each === 'number') return `--${name}=${each}`
    const takesJson = flag.helpValue?.includes('JSON') && typeof each === 'object'
    return takesJson ? `--${name}=${JSON.stringify(each)}` : refuse(flag.type === 'string' ? 'text' : 'a number')
  })
}

/** Has the command line's parser read the options, so that both take and refuse the same. */
export function flagsOf(options: object, ownNames: readonly string[]): AgentFlags {
  const known = flagsByOption()
  const words = Object.entries(options).flatMap(([option, value]) => {
    if (value === undefined || (option === 'outputFormat' && value === 'json')) return []
    const found = known.get(option)
    if (found) return wordsOf(option, value, found.name, found.flag)
    if (STREAM_FLAGS.some((name) => camelCase(name) === option))
      throw new UsageError(`The option ${option} is for the command line. Use the result, onEvent and approve.`)
    const meant = nearestName(camelCase(option), [...known.keys(), ...ownNames])
    const advice = meant ? `Did you mean ${meant}?` : 'The options are the flags of "cc agent -p" in camel case.'
    throw new UsageError(`There is no option "${option}". ${advice}`)
  })
  try {
    return parseWords(words, {flags: agentFlags}).flags
  } catch (error) {
    throw error instanceof ParseError ? new UsageError(error.fault.replace(/\s+/g, ' ')) : error
  }
}
