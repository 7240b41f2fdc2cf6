import {remoteProvider} from '../../../src/engine/providers/remote.ts'
import {providerNamed} from '../../../src/engine/providers/table.ts'
import {test as base} from '../../support/fixtures.mjs'
import {startWireServer} from '../../support/wire-server.mjs'

export const ALL_PROVIDERS = [
  'anthropic',
  'openai',
  'ollama',
  'deepseek',
  'dashscope',
  'mistral',
  'gemini',
  'volcengine',
]
export const ONE_PER_WIRE = ALL_PROVIDERS.slice(0, 4)

/** `serve(provider)` gives the scripted server that plays it, and the flags that choose it. */
export const test = base.extend({
  serve: async ({model}, use) => {
    const wire = await startWireServer()
    await use((provider) => {
      const [server, url] = provider === 'anthropic' ? [model, model.url] : [wire, `${wire.url}/${provider}`]
      return {server, url, flags: ['--provider', provider, '--base-url', url]}
    })
    wire.close()
  },
})

/** A provider in this process, for tables of cases that would be slow as runs of the binary. */
export function direct(provider, url, {fallbackModels = [], env = {}} = {}) {
  const endpoint = {row: providerNamed(provider), baseUrl: url, isCustom: true, env}
  const settings = {find: () => undefined, get: () => undefined}
  const remote = remoteProvider({provider, fallbackModels}, endpoint, {env, settings})
  /** Gives `{reply, error, notices, retries}`. `untilRetry` stops before the first wait. */
  return async ({untilRetry, ...fields} = {}) => {
    const messages = [{role: 'user', content: [{type: 'text', text: 'Go'}]}]
    const {signal} = new AbortController()
    const request = {model: endpoint.row.defaultModel, system: '', tools: [], messages, thinking: {}, signal, ...fields}
    const seen = {notices: [], retries: []}
    try {
      for await (const event of remote.stream(request)) {
        if (event.type === 'reply') seen.reply = event
        if (event.type === 'notice') seen.notices.push(event.text)
        if (event.type === 'retry' && seen.retries.push(event) && untilRetry) break
      }
    } catch (error) {
      seen.error = error
    }
    return seen
  }
}

export const NO_RETRIES = {env: {CC_MAX_RETRIES: '0'}}
export const refusal = (status, message) => ({status, error: {type: 'error', message}, body: {error: {message}}})
