import {AnthropicVertex, type ClientOptions} from '@anthropic-ai/vertex-sdk'
import type {HttpResponse, Provider} from 'cc-agent/plugin'
import {GoogleAuth} from 'google-auth-library'
import {gatewayAuth, hostPart, isOn, relay} from './relay.js'
import {type Cloud, serveLookUp, signedIn} from './sign-in.js'

interface Access {
  headers: Record<string, string>
  projectId?: string | null
}

const GOOGLE: Cloud<Access> = {
  name: 'Google Cloud',
  advice: 'Run "gcloud auth application-default login", or set GOOGLE_APPLICATION_CREDENTIALS',
  async lookUp() {
    // Told the project, the library does not start gcloud to ask for it.
    const projectId = process.env.ANTHROPIC_VERTEX_PROJECT_ID
    const client = await new GoogleAuth({
      projectId,
      scopes: 'https://www.googleapis.com/auth/cloud-platform',
    }).getClient()
    const headers = Object.fromEntries(await client.getRequestHeaders())
    return {credential: {headers, projectId: client.projectId}, expiresAt: client.credentials.expiry_date ?? undefined}
  },
}
serveLookUp(GOOGLE)

/** Claude Code's variable for one model's region puts the version first: VERTEX_REGION_CLAUDE_4_5_SONNET. */
function regionVariables(model: string): string[] {
  const name = model.replace(/@.*/, '').replaceAll('-', '_').toUpperCase()
  return [name, name.replace(/^CLAUDE_([A-Z]+)_(.+)/, 'CLAUDE_$2_$1')].map((each) => `VERTEX_REGION_${each}`)
}

export default {
  async send(request, cc) {
    const {env} = cc
    const model = request.model.replace(/-(\d{8})$/, '@$1')
    const region = hostPart(cc, ...regionVariables(model), 'CLOUD_ML_REGION') ?? (cc.baseUrl && 'global')
    if (!region) throw new Error('it has no region. Set CLOUD_ML_REGION, as in CLOUD_ML_REGION=global')
    const send = ({headers, projectId: own}: Access): Promise<HttpResponse> => {
      const named = env.ANTHROPIC_VERTEX_PROJECT_ID || env.GOOGLE_CLOUD_PROJECT || env.GCLOUD_PROJECT
      const projectId = named?.trim() || own || headers['x-goog-user-project']
      if (!projectId) throw new Error('it has no project. Set ANTHROPIC_VERTEX_PROJECT_ID')
      const authClient = {getRequestHeaders: async () => new Headers(headers)} as ClientOptions['authClient']
      const options = {region, projectId, authClient, baseURL: cc.baseUrl ?? null}
      return relay(request, cc, (transport) => new AnthropicVertex({...transport, ...options}), {model})
    }
    return cc.apiKey || isOn(env.CLAUDE_CODE_SKIP_VERTEX_AUTH)
      ? send({headers: gatewayAuth(cc)})
      : signedIn(GOOGLE, cc, send)
  },
} satisfies Provider
