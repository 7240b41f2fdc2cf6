// Names a piece of work as OpenTelemetry's conventions for generative AI do.
import {type Attributes, type SpanContext, SpanKind, SpanStatusCode, TraceFlags} from '@opentelemetry/api'
import {millisToHrTime} from '@opentelemetry/core'
import type {JsonTraceSerializer} from '@opentelemetry/otlp-transformer'
import type {Resource} from '@opentelemetry/resources'
import type {Activity, Spending} from 'cc-agent/plugin'
import type {Configuration} from './variables.js'

export type Span = Parameters<typeof JsonTraceSerializer.serializeRequest>[0][number]

const SCOPE = {name: 'cc'}
const MAX_CONTENT_LENGTH = 8192
const PROVIDERS = new Map([
  ['gemini', 'gcp.gemini'],
  ['mistral', 'mistral_ai'],
  ['bedrock', 'aws.bedrock'],
  ['vertex', 'gcp.vertex_ai'],
])

const spendingOf = ({provider, model, tokens, costUsd}: Spending): Attributes => ({
  'gen_ai.provider.name': PROVIDERS.get(provider) ?? provider,
  'gen_ai.request.model': model,
  'gen_ai.usage.input_tokens': tokens.input + tokens.cacheRead + tokens.cacheWrite,
  'gen_ai.usage.output_tokens': tokens.output,
  'gen_ai.usage.cache_read.input_tokens': tokens.cacheRead,
  'gen_ai.usage.cache_creation.input_tokens': tokens.cacheWrite,
  'cc.cost_usd': costUsd === undefined ? undefined : Number(costUsd.toFixed(10)),
})

/** `target` ends the span's name. */
function describe(activity: Activity, withContent: boolean): {operation: string; target: string; own: Attributes} {
  if (activity.type === 'run') {
    const own = {...spendingOf(activity), 'gen_ai.agent.name': 'cc', 'cc.status': activity.error ?? 'success'}
    return {operation: 'invoke_agent', target: 'cc', own}
  }
  if (activity.type === 'request') {
    const {stop, model} = activity
    const own = {...spendingOf(activity), 'gen_ai.response.finish_reasons': stop ? [stop] : undefined}
    return {operation: 'chat', target: model, own}
  }
  // An untidy model may write a whole command in place of a tool's name.
  const name = /^[\w.:-]{1,128}$/.test(activity.name) ? activity.name : 'unknown'
  const own = {
    'gen_ai.tool.name': name,
    'gen_ai.tool.type': 'function',
    'gen_ai.tool.call.id': activity.callId,
    ...(withContent && {
      'gen_ai.tool.call.arguments': JSON.stringify(activity.input).slice(0, MAX_CONTENT_LENGTH).toWellFormed(),
      'gen_ai.tool.call.result': activity.output.slice(0, MAX_CONTENT_LENGTH).toWellFormed(),
    }),
  }
  return {operation: 'execute_tool', target: name, own}
}

export function spanOf(activity: Activity, {parent, capturesContent}: Configuration, resource: Resource): Span {
  const {id, parentId, startedAt, endedAt, error, labels} = activity
  const {operation, target, own} = describe(activity, capturesContent)
  const traceId = parent?.traceId ?? activity.runId
  const contextOf = (spanId: string): SpanContext => ({traceId, spanId, traceFlags: TraceFlags.SAMPLED})
  const attributes = Object.entries({
    'gen_ai.operation.name': operation,
    'gen_ai.conversation.id': activity.sessionId,
    'gen_ai.agent.name': activity.subAgent,
    'error.type': error,
    'user.name': labels.user,
    'cc.repo': labels.repo,
    'vcs.ref.head.name': labels.branch,
    ...Object.fromEntries(Object.entries(labels.tags ?? {}).map(([key, value]) => [`cc.tag.${key}`, value])),
    ...own,
  })
  return {
    name: `${operation} ${target}`,
    kind: activity.type === 'request' ? SpanKind.CLIENT : SpanKind.INTERNAL,
    spanContext: () => contextOf(id),
    parentSpanContext: parentId === undefined ? parent && {...parent, isRemote: true} : contextOf(parentId),
    startTime: millisToHrTime(startedAt),
    endTime: millisToHrTime(endedAt),
    duration: millisToHrTime(endedAt - startedAt),
    status: {code: error ? SpanStatusCode.ERROR : SpanStatusCode.UNSET},
    attributes: Object.fromEntries(attributes.filter(([, value]) => value !== undefined)),
    resource,
    instrumentationScope: SCOPE,
    ended: true,
    links: [],
    events: [],
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  }
}
