import {
  type AssistantMessage,
  type Block,
  type Message,
  reminderBlock,
  type ToolResult,
  textBlock,
  toolCallsOf,
  type UserMessage,
} from '../../core/messages.js'
import {estimateMessages} from '../context/tokens.js'

/** The `reminder` of a block that tells a standing fact is this, then the fact's name. */
export const FACT = 'fact:'

/** What the model is told when a fact has ceased to hold. */
export const withdrawalOf = (name: string): string => `The earlier "${name}" reminder no longer applies.`

/** Whether a message tells a fact or withdraws it. Undefined if it does neither. */
export function factStands(name: string, {content}: Message): boolean | undefined {
  const told = (content as Block[]).findLast((block) => block.type === 'text' && block.reminder === FACT + name)
  return told?.type === 'text' ? !told.text.includes(withdrawalOf(name)) : undefined
}

const LOST_RESULT = 'The run ended before this call returned. It may have run in part: check before you repeat it.'

/** Logged messages as a valid request: roles alternate, and each tool call has its result right after it. */
export class History {
  private readonly list: Message[] = []
  private readonly unanswered = new Set<string>()
  /** The text last told for each standing fact. */
  readonly facts = new Map<string, string>()
  estimatedTokens = 0

  constructor(messages: readonly Message[] = []) {
    for (const message of messages) this.add(message)
  }

  get messages(): readonly Message[] {
    if (this.unanswered.size === 0) return [...this.list]
    const settled = new History(this.list)
    settled.answerLostCalls()
    return settled.list
  }

  add(message: Message): void {
    if (message.role === 'user') this.addUser(message)
    else this.addAssistant(message)
  }

  withoutThinking(): History {
    const strip = (message: Message): Message =>
      message.role === 'assistant' && message.content.some(({type}) => type === 'thinking')
        ? {...message, content: message.content.filter(({type}) => type !== 'thinking')}
        : message
    return new History(this.list.map(strip))
  }

  private addUser(message: UserMessage): void {
    const results = message.content.filter(
      (block) => block.type === 'tool_result' && this.unanswered.delete(block.callId),
    )
    const rest = message.content.filter((block) => block.type !== 'tool_result')
    this.append({role: 'user', content: results})
    if (rest.length === 0) return
    this.answerLostCalls()
    this.append({role: 'user', content: rest})
    for (const block of rest)
      if (block.type === 'text' && block.reminder?.startsWith(FACT))
        this.facts.set(block.reminder.slice(FACT.length), block.text)
  }

  private addAssistant(message: AssistantMessage): void {
    if (message.content.length === 0) return
    this.answerLostCalls()
    if (this.list.at(-1)?.role !== 'user')
      this.append({role: 'user', content: [reminderBlock('gap', 'A message is missing here.')]})
    this.append(message)
    for (const {id} of toolCallsOf(message)) this.unanswered.add(id)
  }

  private answerLostCalls(): void {
    if (this.unanswered.size === 0) return
    const lost = (callId: string): ToolResult => ({
      type: 'tool_result',
      callId,
      content: [textBlock(LOST_RESULT)],
      isError: true,
    })
    this.append({role: 'user', content: [...this.unanswered].map(lost)})
    this.unanswered.clear()
  }

  /** A message that may have been sent is replaced, never changed. */
  private append(message: Message): void {
    if (message.content.length === 0) return
    this.estimatedTokens += estimateMessages([message])
    const last = this.list.at(-1)
    if (last?.role === 'user' && message.role === 'user')
      this.list[this.list.length - 1] = {role: 'user', content: [...last.content, ...message.content]}
    else this.list.push(message)
  }
}
