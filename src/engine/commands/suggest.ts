import {UsageError} from '../../core/errors.js'
import {nearestName} from '../../core/nearest.js'
import {nameKey} from '../../core/slash-line.js'
import {clip} from '../../core/text.js'
import type {SlashCommand} from './types.js'

export function unknownCommand(name: string, commands: readonly SlashCommand[]): UsageError {
  const names = commands.filter(({hidden}) => !hidden).flatMap((command) => [command.name, ...(command.aliases ?? [])])
  const nearest = nearestName(name, names, nameKey)
  const guess = nearest ? ` Did you mean /${nearest}?` : ''
  return new UsageError(`Unknown command /${clip(name, 100)}.${guess} Type /help for the list.`)
}
