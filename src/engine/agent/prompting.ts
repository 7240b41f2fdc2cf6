import {UsageError} from '../../core/errors.js'
import {type Channel, Halt, type Outcome} from '../../core/events.js'
import {type Content, reminderBlock, textBlock} from '../../core/messages.js'
import type {PromptInput} from '../../core/prompt-input.js'
import type {Runtime} from '../conversation.js'
import {modelNamed} from '../providers/open.js'
import {failedOutcome} from './agent.js'
import {readImages, readReferences} from './attachments.js'
import {assembleAgent, pipelineFor, type Role} from './factory.js'

async function hookContext(runtime: Runtime, input: PromptInput, channel: Channel): Promise<Content[]> {
  const context = await runtime.startContext(channel)
  if (!input.continuesTurn) {
    const submitted = await runtime.runHook({name: 'UserPromptSubmit', prompt: input.text}, channel)
    const objection = submitted.blocked ?? submitted.halt
    if (objection !== undefined) throw new Halt('error', `A UserPromptSubmit hook blocked the prompt: ${objection}`)
    context.push(...submitted.context)
  }
  return context.splice(0).map((text) => reminderBlock('hook', text))
}

async function contentOf(runtime: Runtime, role: Role, input: PromptInput, channel: Channel): Promise<Content[]> {
  const reader = pipelineFor(runtime, role, runtime.toolbox.tools)
  const images = await readImages(input.images ?? [], reader, channel)
  const fromHooks = await hookContext(runtime, input, channel)
  const added = input.continuesTurn
    ? []
    : await Promise.all(runtime.extensions.map((extension) => extension.promptContext?.(input.text, channel.signal)))
  return [
    ...fromHooks,
    ...added.flatMap((text) => (text ? [reminderBlock('context', text)] : [])),
    ...(input.references ? await readReferences(input.references, runtime.project, reader, channel) : []),
    ...(input.reminders ?? []).map((text) => reminderBlock('task', text)),
    ...images,
    ...(input.imageData ?? []),
    textBlock(input.text),
  ]
}

/** Takes one prompt through its hooks and attachments to the agent. Only wrong usage rejects. */
export async function sendPrompt(runtime: Runtime, input: PromptInput, channel: Channel): Promise<Outcome> {
  if (input.text.trim() === '') throw new UsageError('The prompt is empty. Say what you want done.')
  const {session, models, checkpoints} = runtime
  try {
    const role = runtime.mainRole(input)
    const content = await contentOf(runtime, role, input, channel)
    const visionModel = content.some(({type}) => type === 'image') ? models.choice.visionModel : undefined
    const model = visionModel ?? (input.model === undefined ? role.model : modelNamed(models.choice, input.model))
    const agent = await assembleAgent(runtime, {...role, model}, channel.signal)
    if (input.continuesTurn) return await agent.run({content}, channel)
    const typed = input.typed ?? input.text
    const onLogged = (entryId: string): void => checkpoints.startTurn({sessionId: session.id, entryId, prompt: typed})
    return await agent.run({content, typed, onLogged}, channel)
  } catch (error) {
    if (error instanceof UsageError) throw error
    return failedOutcome(error, channel.signal)
  }
}
