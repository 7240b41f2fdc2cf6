import {CcError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import type {ModelRequest, Provider, ProviderEvent} from '../../core/provider.js'
import type {UsageRecord} from '../../core/usage.js'
import type {Budget} from './budget.js'

export type Reply = Extract<ProviderEvent, {type: 'reply'}>

export interface ModelAccess {
  provider: Provider
  budget: Budget
  recordUsage(record: UsageRecord): void
}

/** The one way to make a paid request: the budget is asked before every attempt, and every attempt is logged. */
export async function callModel(
  access: ModelAccess,
  request: Omit<ModelRequest, 'signal'>,
  channel: Channel,
): Promise<Reply> {
  const {provider, budget} = access
  channel.signal.throwIfAborted()
  await budget.admit(provider.name, request.model)
  channel.emit({type: 'request', model: request.model})
  let reply: Reply | undefined
  for await (const event of provider.stream({...request, signal: channel.signal})) {
    if (event.type === 'usage') {
      access.recordUsage(event.record)
      channel.emit({...event, costUsd: await budget.charge(event.record)})
      continue
    }
    if (event.type === 'retry') await budget.admit(provider.name, event.model ?? request.model)
    if (event.type === 'reply') reply = event
    channel.emit(event)
  }
  if (reply) return reply
  channel.signal.throwIfAborted()
  throw new CcError('The model’s reply ended before it was whole. Try again.')
}
