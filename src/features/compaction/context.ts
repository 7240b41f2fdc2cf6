import type {Block, Message} from '../../core/messages.js'
import {formatTable} from '../../core/table.js'
import {formatCount} from '../../core/text.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {expectNoArguments} from '../../engine/commands/index.js'
import {estimateBlock, estimateText} from '../../engine/context/index.js'

const COLUMNS = 10
const CELLS = 100

/** Letters, so that the picture reads without colour. */
const PARTS = {
  S: 'System prompt',
  T: 'Tool definitions',
  N: 'Notes and files',
  U: 'User messages',
  A: 'Assistant messages',
  R: 'Tool results',
  O: 'Other input',
}
type Part = keyof typeof PARTS

function partOf({role}: Message, block: Block): Part {
  if (role === 'assistant') return 'A'
  if (block.type === 'tool_result') return 'R'
  return block.type === 'text' && block.reminder ? 'N' : 'U'
}

function pictureOf(sizes: [Part, number][], window: number): string[] {
  const cells = sizes.flatMap(([part, tokens]) => Array(Math.max(1, Math.round((tokens / window) * CELLS))).fill(part))
  const line = cells.join('').padEnd(CELLS, '·').slice(0, CELLS)
  return (line.match(new RegExp(`.{${COLUMNS}}`, 'g')) ?? []).map((row) => [...row].join(' '))
}

export async function context({args, conversation}: SlashCall): Promise<SlashOutcome> {
  expectNoArguments('context', args)
  const {session, models} = conversation
  const [window, prefix] = await Promise.all([
    models.contextWindow(),
    session.branch.prefix ?? conversation.nextPrefix(),
  ])
  const tokens: Record<Part, number> = {S: 0, T: 0, N: 0, U: 0, A: 0, R: 0, O: 0}
  tokens.S = estimateText(prefix.system)
  tokens.T = estimateText(JSON.stringify(prefix.tools))
  for (const message of session.messages)
    for (const block of message.content) tokens[partOf(message, block)] += estimateBlock(block)
  const estimated = Object.values(tokens).reduce((sum, size) => sum + size)
  tokens.O = Math.max(0, session.branch.contextTokens - estimated)

  const used = estimated + tokens.O
  const sizes = (Object.entries(tokens) as [Part, number][]).filter(([, size]) => size > 0)
  const row = (label: string, size: number): string[] => [
    label,
    formatCount(size),
    `${((size / window) * 100).toFixed(1)}%`,
  ]
  const rows = [
    ...sizes.map(([part, size]) => row(`${part} ${PARTS[part]}`, size)),
    row('· Free', Math.max(0, window - used)),
  ]
  const heading = `${models.choice.model}: about ${formatCount(used)} of ${formatCount(window)} tokens`
  return {text: [heading, '', ...pictureOf(sizes, window), '', formatTable(rows, [1, 2])].join('\n')}
}
