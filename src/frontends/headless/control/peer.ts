import {unlessAborted} from '../../../core/abort.js'
import {CcError, messageOf} from '../../../core/errors.js'
import {newId} from '../../../core/ids.js'
import {isJsonObject, type JsonObject} from '../../../core/json.js'

const GONE = 'the program closed its input, so it cannot answer'

/** The program at the other end of stdin and stdout. Each side may ask the other, in Claude Code's control lines. */
export class Peer {
  private readonly unanswered = new Map<unknown, (response: JsonObject) => void>()
  private isGone = false

  constructor(
    private readonly write: (line: JsonObject) => void,
    private readonly serve: (request: JsonObject) => Promise<JsonObject | undefined>,
  ) {}

  /** Rejects if the program fails or goes away, so a guard that gets no answer never passes. */
  async ask(request: JsonObject, signal = new AbortController().signal): Promise<JsonObject> {
    signal.throwIfAborted()
    if (this.isGone) throw new CcError(GONE)
    const id = newId()
    const answered = new Promise<JsonObject>((resolve) => this.unanswered.set(id, resolve))
    this.write({type: 'control_request', request_id: id, request})
    try {
      const {subtype, response, error} = await unlessAborted(signal, () => answered)
      if (subtype !== 'success') throw new CcError(String(error))
      return isJsonObject(response) ? response : {}
    } finally {
      this.unanswered.delete(id)
      if (signal.aborted) this.write({type: 'control_cancel_request', request_id: id})
    }
  }

  take({type, request_id, request, response}: JsonObject): void {
    if (type === 'control_response' && isJsonObject(response)) this.unanswered.get(response.request_id)?.(response)
    if (type !== 'control_request') return
    const reply = (fields: JsonObject): void =>
      this.write({type: 'control_response', response: {...fields, request_id}})
    this.serve(isJsonObject(request) ? request : {}).then(
      (served) => reply({subtype: 'success', response: served}),
      (error: unknown) => reply({subtype: 'error', error: messageOf(error)}),
    )
  }

  end(): void {
    this.isGone = true
    for (const answer of this.unanswered.values()) answer({subtype: 'error', error: GONE})
  }
}
