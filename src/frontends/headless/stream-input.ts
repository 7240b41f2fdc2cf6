import {UsageError} from '../../core/errors.js'
import {isJsonObject, type JsonObject, tryParseJson, valueAt} from '../../core/json.js'
import type {ImageBlock} from '../../core/messages.js'
import {inputTooLarge, MAX_INPUT_BYTES} from './stdin.js'

export interface IncomingMessage {
  text: string
  images: ImageBlock[]
  /** The line as it was sent. */
  line: JsonObject
  /** Whether the turn that was running took it. */
  steered?: Promise<boolean>
}

/** Takes the lines that steer the run, as soon as they come. */
export interface ControlListener {
  take(line: JsonObject): void
  end(): void
}

const SHAPE = '{"type":"user","message":{"role":"user","content":"…"}}'

function incomingMessageIn(line: JsonObject): IncomingMessage | undefined {
  const content = line.type === 'user' ? valueAt(line, 'message.content') : undefined
  if (typeof content === 'string') return {text: content, images: [], line}
  if (!Array.isArray(content)) return undefined
  const texts: string[] = []
  const images: ImageBlock[] = []
  for (const block of content) {
    const [text, mediaType, data] = ['text', 'source.media_type', 'source.data'].map((key) => valueAt(block, key))
    if (typeof text === 'string') texts.push(text)
    else if (typeof mediaType === 'string' && mediaType.startsWith('image/') && typeof data === 'string')
      images.push({type: 'image', mediaType, data})
    else return undefined
  }
  return {text: texts.join('\n'), images, line}
}

/** The messages of `--input-format stream-json`. Stdin is read during a turn too, so that an interrupt gets through. */
export class StreamInput {
  private readonly waiting: (IncomingMessage | UsageError)[] = []
  private wake = (): void => {}
  private ended = false
  private lineNumber = 0

  constructor(
    private readonly control: ControlListener,
    private readonly steer: (message: IncomingMessage) => Promise<boolean>,
    private readonly signal: AbortSignal,
  ) {
    let partial = ''
    signal.addEventListener('abort', () => this.wake())
    process.stdin.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = chunk.split('\n')
      lines[0] = partial + lines[0]
      partial = lines.pop() ?? ''
      for (const line of lines) this.take(line)
      if (partial.length > MAX_INPUT_BYTES) process.stdin.destroy()
    })
    const end = (): void => {
      this.take(partial)
      partial = ''
      this.ended = true
      control.end()
      this.wake()
    }
    process.stdin.on('end', end).on('close', end).on('error', end)
  }

  /** A line that is no message throws. */
  async *[Symbol.asyncIterator](): AsyncIterator<IncomingMessage> {
    while (this.waiting.length > 0 || !this.ended) {
      this.signal.throwIfAborted()
      const next = this.waiting.shift()
      if (next instanceof UsageError) throw next
      if (next) yield next
      else await new Promise<void>((resolve) => (this.wake = resolve))
    }
  }

  private take(text: string): void {
    this.lineNumber++
    if (text.trim() === '') return
    const line = tryParseJson(text.trim())
    if (text.length > MAX_INPUT_BYTES) this.waiting.push(inputTooLarge())
    else if (isJsonObject(line) && /^(control_\w+|keep_alive)$/.test(String(line.type))) this.control.take(line)
    else {
      const message = isJsonObject(line) ? incomingMessageIn(line) : undefined
      if (message?.line.priority === 'now') message.steered = this.steer(message)
      this.waiting.push(
        message ??
          new UsageError(
            `Line ${this.lineNumber} of stdin is not a message. Send one ${SHAPE} a line, with text or image blocks.`,
          ),
      )
    }
    this.wake()
  }
}
