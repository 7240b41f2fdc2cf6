import type {Surroundings} from './types.js'

/** An entry of `oclif.cc.providers`. A path alone stands for `{module}`. */
export interface ProviderDeclaration {
  module: string
  label?: string
  /** With one, cc writes the requests and reads the replies in that format, and the plugin's `send` carries them. */
  wire?: 'anthropic' | 'responses' | 'chat'
  baseUrl?: string
  urlVariable?: string
  /** The first that is set gives `apiKey`. */
  keyVariables?: string[]
  needsKey?: boolean
  defaultModel?: string
  models?: string[]
  contextWindow?: number
}

export type ContentBlock = {type: 'text'; text: string} | {type: 'image'; mediaType: string; data: string}

export type MessageBlock =
  | ContentBlock
  | {type: 'thinking'; text: string}
  | {type: 'tool_call'; id: string; name: string; input: Record<string, unknown>}
  | {type: 'tool_result'; callId: string; content: ContentBlock[]; isError: boolean}

export interface ProviderRequest {
  model: string
  system: string
  tools: readonly {name: string; description: string; schema: Record<string, unknown>}[]
  messages: readonly {role: 'user' | 'assistant'; content: MessageBlock[]}[]
  thinking: {level?: string; effort?: string; budgetTokens?: number}
  signal: AbortSignal
}

export type ProviderEvent =
  /** The next piece of the reply. */
  | {type: 'text' | 'thinking'; text: string}
  /** A whole call. `input` is an object, or its JSON text. */
  | {type: 'tool_call'; id?: string; name: string; input: unknown}
  /** The totals so far. `input` leaves out the cached tokens. */
  | {type: 'usage'; input: number; output: number; cacheRead?: number; cacheWrite5m?: number; cacheWrite1h?: number}
  /** Needed only for a reply that did not simply end. */
  | {type: 'stop'; reason: 'end' | 'tool_use' | 'max_tokens' | 'refusal'}

export interface HttpRequest {
  url: string
  method?: string
  headers?: Record<string, string>
  body?: string | Uint8Array
}

export interface HttpResponse {
  status: number
  headers: Record<string, string>
  body: AsyncIterable<Uint8Array | string>
}

export interface ProviderContext extends Surroundings {
  /** From `--base-url`, the settings or the declaration. */
  readonly baseUrl: string | undefined
  readonly apiKey: string | undefined
  /** State under a name, such as a token, made once and kept for as long as the provider is in use. */
  use<State>(name: string, create: () => State): State
  /** Makes a request, by default a POST, through the user's proxy. It is given up when `signal` aborts. */
  send(request: HttpRequest): Promise<HttpResponse>
}

/**
 * A provider's default export. Each call is one attempt. An error with an HTTP `status` is treated as that answer
 * from a server, one with `retryable: true` is tried again, and `retryAfterMs` says when.
 */
export interface Provider {
  /** For a provider with no `wire`. */
  stream?(request: ProviderRequest, cc: ProviderContext): AsyncIterable<ProviderEvent>
  /** For one with a `wire`: changes or signs the request, sends it, and gives the reply in that format. */
  send?(request: Required<HttpRequest> & {model: string; body: Uint8Array}, cc: ProviderContext): Promise<HttpResponse>
}
