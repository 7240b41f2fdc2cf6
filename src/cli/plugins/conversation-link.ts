import path from 'node:path'
import {type Channel, Halt, type Outcome} from '../../core/events.js'
import {valueAt} from '../../core/json.js'
import {textOf, toolCallsOf} from '../../core/messages.js'
import type {PromptInput} from '../../core/prompt-input.js'
import {addUsage, NO_USAGE, promptTokens} from '../../core/usage.js'
import {findAgentType} from '../../engine/agent/index.js'
import type {Conversation} from '../../engine/conversation.js'
import type {PluginContext, Conversation as PluginConversation} from '../../plugin-api.js'
import {unfenced} from './fence.js'

/** Undefined for anything but a `Prompt` with some text. */
export function promptInputOf(prompt: unknown): PromptInput | undefined {
  const text = valueAt(prompt, 'text') ?? prompt
  if (typeof text !== 'string' || text.trim() === '') return undefined
  return {text, ceiling: valueAt(prompt, 'readOnly') === true ? 'plan' : undefined}
}

/** What one run of a command may ask of the conversation. */
export class ConversationLink {
  /** How its last prompt ended. */
  outcome: Outcome | undefined
  readonly channel: Channel
  private readonly closing = new AbortController()
  private queue: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly conversation: Conversation,
    outer: Channel,
    /** What came on stdin. It goes with the command's first prompt. */
    private piped?: string,
  ) {
    this.channel = {
      ...outer,
      signal: AbortSignal.any([outer.signal, this.closing.signal]),
      emit: (event) => this.closing.signal.aborted || unfenced(() => outer.emit(event)),
    }
  }

  /** Stops what the command left running, and waits until the conversation is whole again. */
  async close(): Promise<void> {
    if (!this.channel.signal.aborted) this.closing.abort(new Halt('interrupted', 'The command has ended.'))
    await this.queue
    this.closing.abort()
  }

  api(context: PluginContext): PluginConversation {
    const {conversation, channel} = this
    const {cwd} = context
    return {
      ...context,
      attended: conversation.options.interactive === true && channel.approver !== undefined,
      contextWindow: () => unfenced(() => conversation.models.contextWindow()),
      conclude: ({data, failure}) => {
        const text = this.outcome?.text ?? ''
        this.outcome = failure
          ? {ending: 'verification', text, failure: String(failure), data}
          : {ending: 'success', text, data}
      },
      messages: () =>
        conversation.session.messages
          .map((each) => ({
            role: each.role,
            text: textOf(each.content),
            tools: toolCallsOf(each).map(({name}) => name),
          }))
          .filter(({text, tools}) => text !== '' || tools.length > 0),
      usage() {
        const {session, budget} = conversation
        const paid = session.entries.flatMap((entry) => (entry.type === 'usage' ? [entry.usage] : []))
        const total = paid.reduce(addUsage, NO_USAGE)
        return {
          requests: paid.length,
          inputTokens: promptTokens(total),
          outputTokens: total.output,
          contextTokens: session.branch.contextTokens,
          costUsd: budget.unpricedModels.size > 0 ? undefined : budget.costUsd,
        }
      },
      print: (text) => channel.emit({type: 'notice', text: String(text)}),
      progress: (text) => channel.emit({type: 'progress', text: String(text)}),
      ask: (text, labels) =>
        this.inTurn(async () => {
          const question = {text: String(text), choices: labels?.map((label) => ({label: String(label)}))}
          return (await channel.approver?.ask(question, channel.signal))?.[0]
        }),
      prompt: (prompt) => this.inTurn(() => this.prompt(prompt)),
      runTool: (name, input) =>
        this.inTurn(async () => {
          const {output, denial, halt} = await conversation.runTool(name, input, channel)
          if (halt) throw halt
          return {text: output.text, isError: output.isError === true, denied: denial !== undefined}
        }),
      mayRead: (file) => conversation.mayRead(path.resolve(cwd, file)),
    }
  }

  private async prompt(prompt: unknown): Promise<string> {
    const input = promptInputOf(prompt)
    if (!input) throw new Error('prompt() was given no text')
    const whole = {...input, text: [input.text, this.piped].filter((text) => text?.trim()).join('\n\n')}
    this.piped = undefined
    this.outcome = await (valueAt(prompt, 'separate') === true
      ? this.separately(whole)
      : this.conversation.prompt(whole, this.channel))
    const {ending, text, failure = text} = this.outcome
    if (ending !== 'success') throw new Halt(ending, failure)
    return text
  }

  private separately({text, ceiling}: PromptInput): Promise<Outcome> {
    const {conversation, channel} = this
    const type = {...findAgentType(conversation.project, 'general', conversation.warn), ...(ceiling && {ceiling})}
    conversation.resetLimits()
    return conversation.runSubAgent({type, prompt: text}, channel)
  }

  /** One at a time, since a conversation and a terminal can each do only one thing. */
  private async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return await unfenced(() => {
      const result = this.queue.then(() => {
        this.channel.signal.throwIfAborted()
        return work()
      })
      this.queue = result.catch(() => {})
      return result
    })
  }
}
