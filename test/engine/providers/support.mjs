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
