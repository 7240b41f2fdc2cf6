import {distance} from 'fastest-levenshtein'
import {UsageError} from '../core/errors.js'
import {clip} from '../core/text.js'
import {nameKey} from './line.js'
import type {SlashCommand} from './types.js'

const sortedLetters = (name: string): string => [...name].sort().join('')

/** In edits. Swapped letters, the start of a name and the end of a nested one are all nearer than that. */
function remoteness(typed: string, name: string): number {
  const edits = distance(typed, name)
  if (edits <= 2 && sortedLetters(typed) === sortedLetters(name)) return 0.5
  return name.startsWith(typed) || name.endsWith(`:${typed}`) ? Math.min(edits, 1) + edits / 100 : edits
}

export function unknownCommand(name: string, commands: readonly SlashCommand[]): UsageError {
  const typed = nameKey(clip(name, 100))
  const [nearest] = commands
    .filter(({hidden}) => !hidden)
    .flatMap((command) => [command.name, ...(command.aliases ?? [])])
    .map((candidate) => ({candidate, score: remoteness(typed, nameKey(candidate))}))
    .filter(({score}) => score < Math.min(3, 1 + typed.length / 4))
    .sort((a, b) => a.score - b.score)
  const guess = nearest ? ` Did you mean /${nearest.candidate}?` : ''
  return new UsageError(`Unknown command /${clip(name, 100)}.${guess} Type /help for the list.`)
}
