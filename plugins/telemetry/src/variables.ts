// Reads OpenTelemetry's standard variables from the run's own, which need not be the process's.
import fs from 'node:fs'
import type {SpanContext} from '@opentelemetry/api'
import {parseTraceParent} from '@opentelemetry/core'
import type {PluginContext} from 'cc-agent/plugin'

const DEFAULT_ENDPOINT = 'http://localhost:4318'
const DEFAULT_TIMEOUT_MS = 10_000
const PROTOCOLS = ['http/protobuf', 'http/json']

type Env = PluginContext['env']

export interface Destination {
  url: URL
  isJson: boolean
  isCompressed: boolean
  headers: Record<string, string>
  timeoutMs: number
  tls: {ca?: Buffer; cert?: Buffer; key?: Buffer}
}

export interface Configuration {
  destination: Destination
  resource: Record<string, string>
  /** The span of the CI job or program that started cc. */
  parent: SpanContext | undefined
  capturesContent: boolean
}

const wordOf = (value: string | undefined): string => value?.trim().toLowerCase() ?? ''

/** The variable for traces outranks the general one, and an empty one counts as unset. */
function exporterVariable(env: Env, suffix: string): {name: string; value: string} {
  const own = `OTEL_EXPORTER_OTLP_TRACES_${suffix}`
  const name = env[own]?.trim() ? own : `OTEL_EXPORTER_OTLP_${suffix}`
  return {name, value: env[name]?.trim() ?? ''}
}

/** The library's parser drops a faulty pair in silence. A value is never quoted, since it may be a secret. */
function pairsIn(env: Env, name: string): Record<string, string> {
  const pairs = (env[name] ?? '').split(',').filter((pair) => pair.trim())
  try {
    return Object.fromEntries(
      pairs.map((pair) => {
        const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair.trim()) ?? []
        if (!key) throw new Error()
        return [decodeURIComponent(key.trim()), decodeURIComponent(value.trim())]
      }),
    )
  } catch {
    throw new Error(`${name} must be a list such as a=1,b=2, with "," and "%" in a value written as %2C and %25.`)
  }
}

function urlOf(env: Env): URL {
  const {name, value} = exporterVariable(env, 'ENDPOINT')
  const typed = value || DEFAULT_ENDPOINT
  if (!/^https?:\/\//i.test(typed) || !URL.canParse(typed))
    throw new Error(`${name} must be a URL such as ${DEFAULT_ENDPOINT}.`)
  const url = new URL(typed)
  if (!name.includes('TRACES')) url.pathname = url.pathname.replace(/\/?$/, '/v1/traces')
  return url
}

function destinationOf(env: Env): Destination {
  const protocol = exporterVariable(env, 'PROTOCOL')
  if (protocol.value && !PROTOCOLS.includes(wordOf(protocol.value)))
    throw new Error(`${protocol.name} must be ${PROTOCOLS.join(' or ')}. Use the collector's HTTP port, usually 4318.`)
  const fileOf = (suffix: string): Buffer | undefined => {
    const {name, value} = exporterVariable(env, suffix)
    if (value && !fs.existsSync(value)) throw new Error(`${name} names ${value}, which is not there. Check the path.`)
    return value ? fs.readFileSync(value) : undefined
  }
  const timeoutMs = Number(exporterVariable(env, 'TIMEOUT').value)
  return {
    url: urlOf(env),
    isJson: wordOf(protocol.value) === 'http/json',
    isCompressed: wordOf(exporterVariable(env, 'COMPRESSION').value) === 'gzip',
    headers: {...pairsIn(env, 'OTEL_EXPORTER_OTLP_HEADERS'), ...pairsIn(env, 'OTEL_EXPORTER_OTLP_TRACES_HEADERS')},
    timeoutMs: timeoutMs >= 1 && timeoutMs < 2 ** 31 ? Math.ceil(timeoutMs) : DEFAULT_TIMEOUT_MS,
    tls: {ca: fileOf('CERTIFICATE'), cert: fileOf('CLIENT_CERTIFICATE'), key: fileOf('CLIENT_KEY')},
  }
}

/** Undefined when the variables turn traces off. Throws for one that cannot be honoured. */
export function configurationOf(env: Env): Configuration | undefined {
  const exporters = (wordOf(env.OTEL_TRACES_EXPORTER) || 'otlp').split(/\s*,\s*/)
  const isOff = wordOf(env.OTEL_SDK_DISABLED) === 'true' || wordOf(env.OTEL_TRACES_SAMPLER) === 'always_off'
  if (isOff || exporters.includes('none')) return undefined
  if (!exporters.includes('otlp')) throw new Error('OTEL_TRACES_EXPORTER must be otlp or none.')
  const service = env.OTEL_SERVICE_NAME?.trim()
  return {
    destination: destinationOf(env),
    resource: {
      'service.name': 'cc',
      ...pairsIn(env, 'OTEL_RESOURCE_ATTRIBUTES'),
      ...(service && {'service.name': service}),
    },
    parent: parseTraceParent(env.TRACEPARENT?.trim() ?? '') ?? undefined,
    capturesContent: wordOf(env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT) === 'true',
  }
}
