import type {BuiltIn} from '../../engine/commands/types.js'

const handlers = () => import('../../features/compaction/compact.js')

export const COMPACTION_COMMANDS: BuiltIn[] = [
  {
    name: 'compact',
    aliases: ['c'],
    description: 'Shorten the conversation, keeping your instructions and the recent turns',
    usage: '[--summarize] [focus]',
    kind: 'local',
    category: 'Context',
    complete: (words) => (words.at(-1)?.startsWith('-') ? [{value: '--summarize', description: 'Ask the model'}] : []),
    load: async () => (await handlers()).compact,
  },
  {
    name: 'microcompact',
    description: 'Shorten old tool results, and nothing else',
    kind: 'local',
    category: 'Context',
    load: async () => (await handlers()).microcompact,
  },
]
