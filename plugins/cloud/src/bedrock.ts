import {AnthropicBedrock} from '@anthropic-ai/bedrock-sdk'
import type {HttpResponse, Provider} from 'cc-agent/plugin'
import {gatewayAuth, hostPart, isOn, relay} from './relay.js'
import {type Cloud, serveLookUp, signedIn} from './sign-in.js'

interface Keys {
  accessKeyId: string
  secretAccessKey: string
  sessionToken?: string
}

const AWS: Cloud<Keys> = {
  name: 'AWS',
  advice: 'Run "aws sso login", or set AWS_PROFILE, AWS_ACCESS_KEY_ID or AWS_BEARER_TOKEN_BEDROCK',
  async lookUp() {
    const {fromNodeProviderChain} = await import('@aws-sdk/credential-providers')
    const {accessKeyId, secretAccessKey, sessionToken, expiration} = await fromNodeProviderChain()()
    return {credential: {accessKeyId, secretAccessKey, sessionToken}, expiresAt: expiration?.getTime()}
  },
}
serveLookUp(AWS)

const GEOGRAPHIES: readonly [regions: RegExp, prefix: string][] = [
  [/^us-gov-/, 'us-gov'],
  [/^(us|ca)-/, 'us'],
  [/^eu-/, 'eu'],
  [/^ap-/, 'apac'],
]

/** Anthropic's name for a model becomes the inference profile that keeps requests in the region's part of the world. */
function profileOf(model: string, region: string): string {
  if (!model.startsWith('claude-')) return model
  const prefix = GEOGRAPHIES.find(([regions]) => regions.test(region))?.[1] ?? 'global'
  return `${prefix}.anthropic.${model.replace(/-\d{8}$/, '$&-v1:0')}`
}

export default {
  async send(request, cc) {
    const awsRegion = hostPart(cc, 'AWS_REGION', 'AWS_DEFAULT_REGION') ?? (cc.baseUrl && 'us-east-1')
    // To guess one could take a prompt out of the country.
    if (!awsRegion) throw new Error('it has no region. Set AWS_REGION, as in AWS_REGION=us-east-1')
    const baseURL = cc.baseUrl ?? `https://bedrock-runtime.${awsRegion}.amazonaws.com`
    const model = profileOf(request.model, awsRegion)
    const send = (keys?: Keys): Promise<HttpResponse> => {
      const signing = {skipAuth: !keys, apiKey: '', providerChainResolver: keys && (async () => async () => keys)}
      const headers = keys ? {} : gatewayAuth(cc)
      return relay(request, cc, (transport) => new AnthropicBedrock({...transport, ...signing, awsRegion, baseURL}), {
        model,
        headers,
      })
    }
    return cc.apiKey || isOn(cc.env.CLAUDE_CODE_SKIP_BEDROCK_AUTH) ? send() : signedIn(AWS, cc, send)
  },
} satisfies Provider
