import {type Block, type ImageBlock, imagesIn, type Message} from '../../core/messages.js'
import type {ModelRequest} from '../../core/provider.js'
import type {Stream} from './attempt.js'
import {Failure} from './failures.js'
import {ImageFilter} from './image-filter.js'
import type {Verdict} from './images.js'

/** What one model has refused. */
interface Refused {
  thinking: boolean
  images: ImageFilter
}

const leavingOut = ({length}: ImageBlock[]): string =>
  `Going on without ${length === 1 ? 'one image' : `${length} images`}.`

/** A prompt's own images stand just before its text. */
function ownImages(messages: readonly Message[]): Set<Block> {
  const blocks: readonly Block[] = messages.at(-1)?.content.slice(0, -1) ?? []
  return new Set(blocks.slice(blocks.findLastIndex(({type}) => type !== 'image') + 1))
}

/** Which images to leave out after a refusal that speaks of them. Rethrows any other. */
async function verdictOn(error: Failure, messages: readonly Message[]): Promise<Verdict> {
  const {what} = error
  const images = /image|vision|multimodal|media.type/i.test(what) ? messages.flatMap(imagesIn) : []
  if (images.length === 0) throw error
  const {overLimit, unreadable} = await import('./images.js')
  const own = ownImages(messages)
  const earlier = images.filter((image) => !own.has(image))
  const named = messages[Number(/messages\.(\d+)\.content/.exec(what)?.[1])]
  const verdict = overLimit(what, images) ?? unreadable(what, earlier, named)
  if (verdict) return verdict
  // An answer from a model that has seen none of what it was asked about would be false.
  if (own.size > 0)
    throw new Failure('rejected', what, 'Check the image, or set llm.visionModel to a model that reads images.')
  return {tries: [images], why: 'this model could not read'}
}

async function* adapting(stream: Stream, request: ModelRequest, refused: Refused): ReturnType<Stream> {
  const {images} = refused
  let trial: Verdict | undefined
  for (;;) {
    const messages = images.apply(request.messages)
    const sent = {...request, messages, thinking: refused.thinking ? {} : request.thinking}
    try {
      return yield* stream(sent)
    } catch (error) {
      if (!(error instanceof Failure) || error.kind !== 'rejected') throw error
      if (/think|reasoning|effort/i.test(error.what) && Object.values(sent.thinking).some(Boolean)) {
        refused.thinking = true
        yield {type: 'notice', text: `${error.what} Going on with the model’s own thinking settings.`}
        continue
      }
      const tried = trial?.tries.shift() ?? []
      if (trial?.tries.length) images.restore(tried)
      else
        trial = await verdictOn(error, messages).catch((failure) => {
          // Leaving them out did not help, so the next prompt gets them back.
          images.restore(tried)
          throw failure
        })
      const [next = []] = trial.tries
      images.leaveOut(next, trial.why)
      yield {type: 'notice', text: `${error.what} ${leavingOut(next)}`}
    }
  }
}

/** Keeps a conversation going on a model that refuses a thinking option or an image. */
export function withinAbilities(stream: Stream): Stream {
  const models = new Map<string, Refused>()
  return async function* (request) {
    const refused = models.get(request.model) ?? {thinking: false, images: new ImageFilter()}
    models.set(request.model, refused)
    const unseen = /claude/i.test(request.model) ? refused.images.unseenIn(request.messages) : []
    for (const image of unseen) {
      const why = (await import('./images.js')).claudeObjection(image)
      if (!why) continue
      refused.images.leaveOut([image], why)
      yield {type: 'notice', text: `An image ${why}. Going on without it; scale it down to have it read.`}
    }
    yield* adapting(stream, request, refused)
  }
}
