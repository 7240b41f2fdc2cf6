import path from 'node:path'
import {shellQuote} from '../../../core/text.js'
import type {Profile} from './profile.js'
import {familyOf} from './programs/index.js'
import type {AllowForm, Forms, Tier} from './step.js'
import {type Arg, isKnown} from './words.js'

/** Longer than this, an exact rule is of no use to a person. */
const LONGEST_SUGGESTION = 300
const SYSTEM_PROGRAM = /^\/(usr\/(local\/)?|opt\/homebrew\/)?s?bin\/[^/]+$/

/** The wrappers, assignments and pipelines that a command is part of. */
export interface Wrapping {
  /** The commands that run it, outermost first. */
  wrappers: readonly (readonly Arg[])[]
  /** Assignments that an allow rule may not look past. */
  assignments: readonly string[]
  phrases: readonly string[]
}

/** Whether a name means an installed program (`ls`, `/bin/ls`), and not a file of the project (`./ls`). */
export const isStandard = (name: string): boolean => !name.includes('/') || SYSTEM_PROGRAM.test(name)

export function asWritten(args: readonly Arg[]): string {
  let text = ''
  let last: Arg['word'] | undefined
  for (const {word} of args) {
    if (word.text !== '' && word !== last) text += text === '' ? word.text : ` ${word.text}`
    last = word
  }
  return text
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

/** The whole command. Below the high tier, free text such as a commit message becomes a wildcard. */
function suggestionFor(args: readonly Arg[], assignments: readonly string[], tier: Tier): string | undefined {
  const free = args.findIndex((arg) => !isKnown(arg) || /\s/.test(arg.text))
  const isOpen = tier !== 'high' && tier !== 'guarded' && free > 1
  const text = [...assignments, asWritten(isOpen ? args.slice(0, free) : args)].join(' ').replaceAll('*', '\\*')
  if (text.length > LONGEST_SUGGESTION || /:$|\n|\\\\\*/.test(text) || /^[^("']*\)/.test(text)) return undefined
  return isOpen ? `${text}:*` : text
}

function allowFormsOf(
  args: readonly Arg[],
  plain: readonly Arg[] | undefined,
  {wrappers, assignments}: Wrapping,
): AllowForm[] {
  const before = assignments.map((text) => `${text} `).join('')
  const forms: AllowForm[] = []
  for (const words of plain ? [args, plain] : [args]) {
    forms.push({text: before + asWritten(words), from: before.length})
    if (!words.every(isKnown)) continue
    const named = isStandard(words[0]?.text ?? '') ? wordsOf(words) : words.map(({text}) => text)
    forms.push({text: before + named.map(shellQuote).join(' '), from: before.length})
  }
  const written = asWritten(args)
  for (const text of wrappers.map(asWritten))
    if (text.includes(written) && assignments.every((assignment) => text.includes(assignment)))
      forms.push({text, from: text.lastIndexOf(written) + 1})
  return forms
}

export function formsOf(args: readonly Arg[], profile: Profile, tier: Tier, wrapping: Wrapping): Forms {
  const {wrappers, assignments, phrases} = wrapping
  const plain = profile.plain && [...args.slice(0, 1), ...profile.plain]
  const spelled = assignments.length > 0 ? [[...assignments, asWritten(args)].join(' ')] : []
  for (const words of [args, ...(plain ? [plain] : []), ...wrappers])
    spelled.push(asWritten(words), wordsOf(words).join(' '))
  const words = [plain ?? args, ...wrappers].map(wordsOf)
  const [program = '', ...rest] = words[0] ?? []
  // A rule against `pip install` is meant for `pip3 install` too.
  const family = familyOf(program)
  if (family !== program) words.push([family, ...rest])
  return {
    spelled,
    words,
    phrases,
    allowForms: () => allowFormsOf(args, profile.hasHarmlessOptions ? plain : undefined, wrapping),
    beginning: profile.mayBeAlias
      ? `${wordsOf(args)[0]} `
      : beginningOf(plain && !profile.folders?.some((arg) => !isKnown(arg)) ? plain : args),
    suggestion: () => suggestionFor(args, assignments, tier),
  }
}
