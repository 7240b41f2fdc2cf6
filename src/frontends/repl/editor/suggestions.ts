import type {CommandTable} from '../../../core/commands.js'
import type {Conversation} from '../../../engine/conversation.js'
import type {Suggest} from './dropdown.js'
import type {PathIndex} from './path-index.js'

/** Only this much of a draft's end can be a command line or a path. */
const LONGEST_COMPLETED = 1000
const REFERENCE = /(?<=^|[\s(（，。：、]|\p{Script=Han})@((?:\\ |\S)*)$/u
const LAST_WORD = /(?<=^|\s)(?:"[^"]*|'[^']*|\S*)$/

/** Completes `@paths` anywhere, and commands and their arguments at the start. */
export function suggestionsFor(
  conversation: Conversation,
  table: CommandTable,
): {suggest: Suggest; warmUp(): Promise<void>} {
  let index: Promise<PathIndex> | undefined
  const paths = (): Promise<PathIndex> => {
    index ??= import('./path-index.js').then(({PathIndex}) => new PathIndex(conversation.project))
    return index
  }
  const suggest: Suggest = async (text) => {
    const [reference, typed = ''] = REFERENCE.exec(text.slice(-LONGEST_COMPLETED)) ?? []
    if (reference) {
      const found = await (await paths()).matching(typed.replaceAll('\\ ', ' '))
      const items = found.map((path) => ({value: `@${path.replaceAll(' ', '\\ ')}`}))
      return {from: text.length - reference.length, items}
    }
    if (!text.startsWith('/') || text.length > LONGEST_COMPLETED || text.includes('\n')) return undefined
    return {from: LAST_WORD.exec(text)?.index ?? 0, items: await table.complete(text)}
  }
  const warmUp = async (): Promise<void> => {
    await suggest('/e')
    await (await paths()).prepare()
  }
  return {suggest, warmUp}
}
