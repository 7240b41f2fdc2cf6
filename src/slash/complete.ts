import fuzzysort from 'fuzzysort'
import {splitArguments} from '../config/placeholders.js'
import type {Runtime} from '../runtime/runtime.js'
import {nameKey, parseSlashLine, quoteArgument} from './line.js'
import type {Completion, SlashTable} from './types.js'

/** What is typed in full comes first, then what begins with it, then the fuzzy matches. */
function rank(typed: string, candidates: Completion[]): Completion[] {
  if (typed === '') return candidates
  const key = nameKey(typed)
  const nearness = ({value}: Completion): number => {
    const lower = value.toLowerCase()
    return lower === key ? 0 : lower.startsWith(key) ? 1 : 2
  }
  return fuzzysort
    .go(typed, candidates, {key: 'value', threshold: 0, limit: 0})
    .map(({obj}) => obj)
    .sort((a, b) => nearness(a) - nearness(b))
}

function completeName(table: SlashTable, typed: string): Completion[] {
  const visible = table.list().filter(({hidden}) => !hidden)
  const ranked = rank(
    typed,
    visible.map(({name, description}) => ({value: name, description})),
  )
  const key = nameKey(typed)
  const named = typed === '' ? undefined : table.find(typed)
  const byAlias = visible.filter(
    ({aliases}) => typed !== '' && aliases?.some((alias) => nameKey(alias).startsWith(key)),
  )
  const begins = ({value}: Completion): boolean => value.toLowerCase().startsWith(key)
  const offer = ({name, description}: {name: string; description: string}): Completion => ({value: name, description})
  // A whole alias leads, so that Enter on `/s` runs what `/s` runs.
  const all = [
    ...(named && !named.hidden ? [offer(named)] : []),
    ...ranked.filter(begins),
    ...byAlias.map(offer),
    ...ranked,
  ]
  return [...new Map(all.map(({value, description}) => [value, {value: `/${value}`, description}])).values()]
}

export async function complete(table: SlashTable, line: string, runtime: Runtime): Promise<Completion[]> {
  const parsed = parseSlashLine(line)
  if (!parsed) return []
  const startsWord = /\s$/.test(line)
  if (parsed.args === '' && !startsWord) return completeName(table, parsed.name)
  const words = [...splitArguments(parsed.args), ...(startsWord ? [''] : [])]
  try {
    const candidates = (await table.find(parsed.name)?.complete?.(words, runtime, table)) ?? []
    return rank(words.at(-1) ?? '', candidates).map((each) => ({...each, value: quoteArgument(each.value)}))
  } catch {
    // A folder that cannot be read must not interrupt typing; running the command reports it.
    return []
  }
}
