// Finds the images that a server refuses, so that the others can stay.
import {imageDimensionsFromData} from 'image-dimensions'
import {imageTypeOf} from '../../core/image.js'
import {type ImageBlock, imagesIn, type Message} from '../../core/messages.js'

const CLAUDE_LONGEST_SIDE = 8000
/** How many images are tried one by one, when a refusal does not say which it means. */
const MAX_SUSPECTS = 8
const TOO_MANY = /many.image|too many images|(maximum of|at most|up to|more than) [1-9]\d* image|number of images/i
const UNREADABLE =
  /process|decod|pars(e|ing)|corrupt|truncated|valid image|(invalid|unsupported) image|base64|image (format|type)|media.type/i
const TOO_LARGE = /too (large|big)|exceed|dimension/i

export interface Verdict {
  /** The sets of images to leave out, of which each is tried if the one before did not help. */
  tries: ImageBlock[][]
  /** Completes "An image was here, which…". */
  why: string
}

/** Undefined for what is not a PNG, JPEG, GIF or WebP. */
function longestSide({data}: ImageBlock): number | undefined {
  const bytes = Buffer.from(data, 'base64')
  const size = imageTypeOf(bytes) ? imageDimensionsFromData(bytes) : undefined
  return size && Math.max(size.width, size.height)
}

/** Why Anthropic would refuse every request that holds this image. */
export function claudeObjection(image: ImageBlock): string | undefined {
  const side = longestSide(image) ?? 0
  return side > CLAUDE_LONGEST_SIDE ? `is ${side} pixels long, over the limit of ${CLAUDE_LONGEST_SIDE}` : undefined
}

/** Which of a request's images, oldest first, go over the limit that a refusal names. */
export function overLimit(refusal: string, images: ImageBlock[]): Verdict | undefined {
  if (TOO_MANY.test(refusal))
    return {tries: [images.slice(0, Math.ceil(images.length / 2))], why: 'made room for newer images'}
  if (TOO_LARGE.test(refusal)) {
    const limit = Number(/(\d{3,5}) ?(pixels|px)/i.exec(refusal)?.[1])
    const over = images.filter((image) => (longestSide(image) ?? 0) > limit)
    const measure = /bytes|\d ?[MK]i?B/i.test(refusal) ? ({data}: ImageBlock) => data.length : longestSide
    const largest = images.reduce((a, b) => ((measure(b) ?? 0) >= (measure(a) ?? 0) ? b : a))
    return {tries: [over.length > 0 ? over : [largest]], why: 'is too large for this model'}
  }
  return undefined
}

/** Which images may be the one that could not be decoded. `named` is the message that the refusal points at. */
export function unreadable(refusal: string, images: ImageBlock[], named?: Message): Verdict | undefined {
  const inNamed = new Set(named ? imagesIn(named) : images)
  const suspects = images.filter((image) => inNamed.has(image))
  if (!UNREADABLE.test(refusal) || suspects.length === 0) return undefined
  const why = 'the provider could not read'
  const broken = suspects.filter((image) => longestSide(image) === undefined)
  if (broken.length > 0) return {tries: [broken], why}
  const alone = suspects.slice(-MAX_SUSPECTS).reverse()
  return {tries: [...alone.map((image) => [image]), ...(suspects.length > 1 ? [suspects] : [])], why}
}
