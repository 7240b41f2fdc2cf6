import {AnthropicFoundry} from '@anthropic-ai/foundry-sdk'
import type {HttpResponse, Provider} from 'cc-agent/plugin'
import {gatewayAuth, hostPart, isOn, relay} from './relay.js'
import {type Cloud, serveLookUp, signedIn} from './sign-in.js'

const AZURE: Cloud<string> = {
  name: 'Azure',
  advice: 'Run "az login", or set ANTHROPIC_FOUNDRY_API_KEY',
  async lookUp() {
    const {DefaultAzureCredential} = await import('@azure/identity')
    const granted = await new DefaultAzureCredential().getToken('https://cognitiveservices.azure.com/.default')
    return {credential: granted.token, expiresAt: granted.expiresOnTimestamp}
  },
}
serveLookUp(AZURE)

export default {
  async send(request, cc) {
    const {apiKey, env} = cc
    const resource = cc.baseUrl ? undefined : hostPart(cc, 'ANTHROPIC_FOUNDRY_RESOURCE')
    const baseURL = cc.baseUrl ?? (resource && `https://${resource}.services.ai.azure.com/anthropic`)
    if (!baseURL) throw new Error('it has no server. Set ANTHROPIC_FOUNDRY_RESOURCE or ANTHROPIC_FOUNDRY_BASE_URL')
    // The client insists on a key, so it gets a stand-in whose header is then replaced or removed.
    const options = {baseURL, resource: '', apiKey: 'none'}
    const send = (auth: Record<string, string>): Promise<HttpResponse> =>
      relay(request, cc, (transport) => new AnthropicFoundry({...transport, ...options}), {
        headers: {'x-api-key': null, ...auth},
      })
    // An Entra token is a JSON Web Token, and a resource's key is not.
    const isToken = apiKey === env.ANTHROPIC_FOUNDRY_AUTH_TOKEN?.trim() || apiKey?.startsWith('eyJ')
    if (apiKey && !isToken) return send({'x-api-key': apiKey})
    if (apiKey || isOn(env.CLAUDE_CODE_SKIP_FOUNDRY_AUTH)) return send(gatewayAuth(cc))
    return signedIn(AZURE, cc, (token) => send({authorization: `Bearer ${token}`}))
  },
} satisfies Provider
