import {type Content, type Message, textBlock, type UserMessage} from '../../core/messages.js'
import type {ModelRequest} from '../../core/provider.js'
import type {Stream} from './attempt.js'
import {Failure} from './failures.js'

const LEFT_OUT = textBlock('[An image was here, which this model could not read.]')

const blind = <Block extends UserMessage['content'][number]>(block: Block): Block | Content =>
  block.type === 'image' ? LEFT_OUT : block

export function holdsImage(message: Message): message is UserMessage {
  const isImage = ({type}: {type: string}): boolean => type === 'image'
  return message.content.some((block) => (block.type === 'tool_result' ? block.content.some(isImage) : isImage(block)))
}

function withoutImages({content}: UserMessage): UserMessage {
  return {
    role: 'user',
    content: content.map((block) =>
      block.type === 'tool_result' ? {...block, content: block.content.map(blind)} : blind(block),
    ),
  }
}

/** What one model has refused. */
interface Refused {
  thinking: boolean
  /** For each message whose images it refused, the same without them. */
  images: WeakMap<Message, Message>
}

/** Notes what the failure says that the model cannot take, and returns a notice. Rethrows any other failure. */
function learnFrom(error: unknown, sent: ModelRequest, refused: Refused): string {
  if (!(error instanceof Failure) || error.kind !== 'rejected') throw error
  if (/think|reasoning|effort/i.test(error.what) && Object.values(sent.thinking).some(Boolean)) {
    refused.thinking = true
    return `${error.what} Going on with the model’s own thinking settings.`
  }
  const pictured = /image|vision|multimodal/i.test(error.what) ? sent.messages.filter(holdsImage) : []
  if (pictured.length === 0) throw error
  // A prompt's own images stand just before its text, and an answer given without them would be false.
  if (sent.messages.at(-1)?.content.at(-2)?.type === 'image')
    throw new Failure('rejected', error.what, 'Check the image, or set llm.visionModel to a model that reads images.')
  for (const message of pictured) refused.images.set(message, withoutImages(message))
  return `${error.what} Going on without the images in the conversation.`
}

/** Keeps a conversation going on a model that refuses a thinking option, or an image from an earlier turn. */
export function withinAbilities(stream: Stream): Stream {
  const models = new Map<string, Refused>()
  return async function* (request) {
    const refused = models.get(request.model) ?? {thinking: false, images: new WeakMap()}
    for (;;) {
      const messages = request.messages.map((message) => refused.images.get(message) ?? message)
      const sent = {...request, messages, thinking: refused.thinking ? {} : request.thinking}
      try {
        return yield* stream(sent)
      } catch (error) {
        yield {type: 'notice', text: learnFrom(error, sent, refused)}
        models.set(request.model, refused)
      }
    }
  }
}
