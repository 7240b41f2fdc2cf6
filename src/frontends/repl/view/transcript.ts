import type {Block, Message, ToolCall} from '../../../core/messages.js'
import {textOf} from '../../../core/messages.js'
import type {ToolOutput} from '../../../core/tool.js'
import {chop, LONGEST_WHOLE_WORD} from '../terminal/width.js'
import {clean} from './clean.js'
import {diffView} from './diff.js'
import {hang, type Look, textRows} from './rows.js'

type Item = {agent?: string} & (
  | {kind: 'prompt' | 'reply' | 'thought' | 'note'; text: string}
  | {kind: 'call'; call: ToolCall; output?: ToolOutput}
)

const verbatim = (text: string, width: number): string[] =>
  clean(text.trimEnd())
    .split('\n')
    .flatMap((line) => chop(line, width, LONGEST_WHOLE_WORD))

function callRows({call, output, agent}: Extract<Item, {kind: 'call'}>, look: Look): string[] {
  const {theme, width} = look
  const mark = !output ? theme.dim('○') : output.isError ? theme.bad('✗') : theme.good('✔')
  const change = output && !output.isError ? output.change : undefined
  // The diff says all that an edit's arguments would.
  const input = Object.entries(change ? {path: change.path} : call.input).flatMap(([name, value]) =>
    verbatim(`${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`, width - 2),
  )
  return [
    `${mark} ${agent ? theme.dim(`${clean(agent)} › `) : ''}${theme.bold(clean(call.name))}`,
    ...hang('  ', input.map(theme.accent)),
    ...(change ? diffView(change, look, Number.POSITIVE_INFINITY).rows : []),
    ...(output ? hang('  ', verbatim(output.text, width - 2)) : []),
  ]
}

function rowsOf(item: Item, look: Look): string[] {
  if (item.kind === 'call') return callRows(item, look)
  const {theme, width} = look
  const rows = textRows(`${item.agent ? `${item.agent} › ` : ''}${item.text.trim()}`, width - 2)
  if (item.kind === 'prompt') return hang(theme.accent('❯ '), rows.map(theme.bold))
  if (item.kind === 'reply') return hang(theme.accent('● '), rows)
  return item.kind === 'thought' ? hang(theme.dim('∴ '), rows.map(theme.dim).map(theme.italic)) : hang('  ', rows)
}

/** All that happened in a session, uncut, for Ctrl+O. */
export class Transcript {
  /** Rises with each change. */
  revision = 0
  private items: Item[] = []
  private readonly drawn = new WeakMap<Item, {width: number; theme: Look['theme']; rows: string[]}>()

  add(kind: 'prompt' | 'note', text: string): void {
    this.push({kind, text})
  }

  addMessage({role, content}: Message, agent?: string): void {
    for (const block of content as Block[])
      if (block.type === 'tool_call') this.push({kind: 'call', call: block, agent})
      else if (block.type === 'tool_result')
        this.finish(block.callId, {text: textOf(block.content), isError: block.isError})
      else if (block.type === 'thinking' && block.text.trim()) this.push({kind: 'thought', text: block.text, agent})
      else if (block.type === 'text' && block.text.trim() && !block.reminder)
        this.push({kind: role === 'user' ? 'prompt' : 'reply', text: block.text, agent})
  }

  /** `call` is given for one that may not have come in a message, such as a macro's. */
  finish(callId: string, output: ToolOutput, call?: ToolCall): void {
    const at = this.items.findLastIndex((item) => item.kind === 'call' && item.call.id === callId && !item.output)
    const started = this.items[at]
    if (started?.kind === 'call') this.items[at] = {...started, output}
    else if (call) this.items.push({kind: 'call', call, output})
    this.revision++
  }

  /** Once the work has ended, a call with no result is one that a message or a stop came before. */
  closeOpenCalls(): void {
    for (const [at, item] of this.items.entries())
      if (item.kind === 'call' && !item.output) this.items[at] = {...item, output: {text: 'Not run.', isError: true}}
    this.revision++
  }

  reset(messages: readonly Message[]): void {
    this.items = []
    for (const message of messages) this.addMessage(message)
  }

  rows(look: Look): string[] {
    const {width, theme} = look
    return this.items.flatMap((item) => {
      let known = this.drawn.get(item)
      if (known?.width !== width || known.theme !== theme) known = {width, theme, rows: [...rowsOf(item, look), '']}
      this.drawn.set(item, known)
      return known.rows
    })
  }

  private push(item: Item): void {
    this.items.push(item)
    this.revision++
  }
}
