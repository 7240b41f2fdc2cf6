import {setMaxListeners} from 'node:events'
import {CcError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import type {ModelRequest, Provider, ProviderEvent} from '../../core/provider.js'
import type {UsageRecord} from '../../core/usage.js'
import {estimateRequest} from '../context/tokens.js'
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
  const {signal} = channel
  signal.throwIfAborted()
  // Any number of agents may share one signal, and Node takes more than ten listeners for a leak.
  setMaxListeners(Number.POSITIVE_INFINITY, signal)
  const admit = (model: string): Promise<() => void> =>
    budget.admit({provider: provider.name, model, promptTokens: () => estimateRequest(request)}, signal)
  let {model} = request
  let release = await admit(model)
  let reply: Reply | undefined
  try {
    channel.emit({type: 'request', model})
    for await (const event of provider.stream({...request, signal})) {
      if (event.type === 'usage') {
        access.recordUsage(event.record)
        channel.emit({...event, costUsd: await budget.charge(event.record)})
        continue
      }
      if (event.type === 'retry') {
        release()
        model = event.model ?? model
        release = await admit(model)
      }
      if (event.type === 'reply') reply = event
      channel.emit(event)
    }
  } finally {
    release()
  }
  if (reply) return reply
  channel.signal.throwIfAborted()
  throw new CcError('The model’s reply ended before it was whole. Try again.')
}
