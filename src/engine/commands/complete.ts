import fuzzysort from 'fuzzysort'
import {splitArguments} from '../../config/placeholders.js'
import {nameKey, parseSlashLine, quoteArgument} from '../../core/slash-line.js'
import type {Conversation} from '../conversation.js'
import type {Completion, SlashCommand, SlashTable} from './types.js'

const MAX_FUZZY_MATCHES = 50

/** Those that begin with what is typed, the shortest first; and the fuzzy matches among the others. */
function match(typed: string, candidates: Completion[]): [beginning: Completion[], fuzzy: Completion[]] {
  if (typed === '') return [candidates, []]
  const key = nameKey(typed)
  const [beginning, others]: [Completion[], Completion[]] = [[], []]
  for (const each of candidates) (each.value.toLowerCase().startsWith(key) ? beginning : others).push(each)
  const fuzzy = fuzzysort.go(typed, others, {key: 'value', threshold: 0, limit: MAX_FUZZY_MATCHES})
  return [beginning.sort((a, b) => a.value.length - b.value.length), fuzzy.map(({obj}) => obj)]
}

function completeName(table: SlashTable, typed: string): Completion[] {
  const visible = table.list().filter(({hidden}) => !hidden)
  const offer = ({name, description, usage, source}: SlashCommand): Completion => ({
    value: name,
    description: usage && source !== 'builtin' ? `${usage} ${description}` : description,
  })
  const [beginning, fuzzy] = match(typed, visible.map(offer))
  const key = nameKey(typed)
  const named = typed === '' ? undefined : table.find(typed)
  const byAlias = visible.filter(({aliases}) => aliases?.some((alias) => nameKey(alias).startsWith(key)))
  // A whole alias leads, so that Enter on `/s` runs what `/s` runs.
  const all = (named && !named.hidden ? [offer(named)] : []).concat(beginning, byAlias.map(offer), fuzzy)
  const seen = new Set<string>()
  return all
    .filter(({value}) => !seen.has(value) && seen.add(value))
    .map(({value, description}) => ({value: `/${value}`, description}))
}

export async function complete(table: SlashTable, line: string, conversation: Conversation): Promise<Completion[]> {
  const parsed = parseSlashLine(line)
  if (!parsed) return []
  const startsWord = /\s$/.test(line)
  if (parsed.args === '' && !startsWord) return completeName(table, parsed.name)
  const words = [...splitArguments(parsed.args), ...(startsWord ? [''] : [])]
  try {
    const candidates = (await table.find(parsed.name)?.complete?.(words, conversation, table)) ?? []
    return match(words.at(-1) ?? '', candidates)
      .flat()
      .map((each) => ({...each, value: quoteArgument(each.value)}))
  } catch {
    // A folder that cannot be read must not interrupt typing; running the command reports it.
    return []
  }
}
