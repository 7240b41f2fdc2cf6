import type {Interfaces} from '@oclif/core'
import {UsageError} from '../core/errors.js'
import {nearestName} from '../core/nearest.js'
import {oneLine} from '../core/text.js'

const spoken = (id: string): string => `"cc ${oneLine(id.replaceAll(':', ' '), 60)}"`

/** oclif joins all the leading words into `id`, arguments included, so ever fewer of them are tried. */
export function unknownSubcommand(id: string, {commands, topics}: Interfaces.Config): UsageError {
  const names = [
    ...commands.filter(({hidden}) => !hidden).map((command) => command.id),
    ...topics.map(({name}) => name),
  ]
  const words = id.split(':').slice(0, 3)
  const nearest = words.map((_, cut) => nearestName(words.slice(0, words.length - cut).join(':'), names)).find(Boolean)
  const advice = nearest
    ? `Did you mean ${spoken(nearest)}?`
    : 'Run "cc --help" for the list; to give the agent a job, run: cc agent -p "…"'
  return new UsageError(`${spoken(id)} is not a command. ${advice}`)
}
