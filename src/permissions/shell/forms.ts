import path from 'node:path'
import {shellQuote} from '../../core/text.js'
import type {Profile} from './profile.js'
import type {Forms, Tier} from './step.js'
import {type Arg, isKnown} from './words.js'

/** Longer than this, an exact rule is of no use to a person. */
const LONGEST_SUGGESTION = 300
const SYSTEM_PROGRAM = /^\/(usr\/(local\/)?|opt\/homebrew\/)?s?bin\/[^/]+$/

/** What stands around a command. */
export interface Setting {
  /** The commands that run it, outermost first. */
  wrappers: readonly (readonly Arg[])[]
  /** Assignments that an allow rule may not look past. */
  assignments: readonly string[]
  phrases: readonly string[]
}

/** Whether a name finds the program that everyone knows by it, and not a file of the project. */
export const isStandard = (name: string): boolean => !name.includes('/') || SYSTEM_PROGRAM.test(name)

export function asWritten(args: readonly Arg[]): string {
  return args
    .filter(({word}, index) => word.text !== '' && word !== args[index - 1]?.word)
    .map(({word}) => word.text)
    .join(' ')
}

const wordsOf = (args: readonly Arg[]): string[] =>
  args.map(({text}, index) => (index === 0 ? path.basename(text) : text))

function beginningOf(args: readonly Arg[]): string | undefined {
  const index = args.findIndex((arg) => !isKnown(arg))
  if (index <= 0) return index < 0 ? undefined : ''
  const known = wordsOf(args.slice(0, index)).join(' ')
  const head = args[index]?.head
  return head ? `${known} ${head}` : `${known} `
}

/** The command itself, or for ordinary ones with free text such as a commit message, all before that text. */
function suggestionFor(args: readonly Arg[], assignments: readonly string[], tier: Tier): string | undefined {
  const free = args.findIndex((arg) => !isKnown(arg) || /\s/.test(arg.text))
  const isOpen = tier !== 'high' && free > 1
  const text = [...assignments, asWritten(isOpen ? args.slice(0, free) : args)].join(' ').replaceAll('*', '\\*')
  if (text.length > LONGEST_SUGGESTION || /:$|\n|\\\\\*/.test(text) || /^[^("']*\)/.test(text)) return undefined
  return isOpen ? `${text}:*` : text
}

export function formsOf(
  args: readonly Arg[],
  profile: Profile,
  tier: Tier,
  {wrappers, assignments, phrases}: Setting,
): Forms {
  const plain = profile.plain && [...args.slice(0, 1), ...profile.plain]
  const all = [args, ...(plain ? [plain] : []), ...wrappers]
  const written = asWritten(args)
  const own = [args, ...(plain && profile.isPlainEnough ? [plain] : [])].flatMap((words) => {
    const named = isStandard(words[0]?.text ?? '') ? wordsOf(words) : words.map(({text}) => text)
    return [asWritten(words), ...(words.every(isKnown) ? [named.map(shellQuote).join(' ')] : [])]
  })
  const around = wrappers.map(asWritten).filter((text) => text.includes(written))
  const before = assignments.map((text) => `${text} `).join('')
  return {
    spelled: [before + written, ...all.flatMap((words) => [asWritten(words), wordsOf(words).join(' ')])],
    words: [plain ?? args, ...wrappers].map(wordsOf),
    phrases,
    grantable: [
      ...own.map((text) => ({text: before + text, from: before.length})),
      ...around
        .filter((text) => assignments.every((assignment) => text.includes(assignment)))
        .map((text) => ({text, from: text.lastIndexOf(written) + 1})),
    ],
    beginning: profile.disguised
      ? `${wordsOf(args)[0]} `
      : beginningOf(plain && !profile.folders?.some((arg) => !isKnown(arg)) ? plain : args),
    suggestion: suggestionFor(args, assignments, tier),
  }
}
