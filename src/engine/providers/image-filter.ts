import {type Content, type ImageBlock, imagesIn, type Message, textBlock} from '../../core/messages.js'

/** Puts a note in the place of each image that one model cannot take. The session keeps the image. */
export class ImageFilter {
  private readonly reasons = new WeakMap<Content, string>()
  private readonly seen = new WeakSet<Message>()
  /** A message keeps its identity from one request to the next, since its wire form is cached by that. */
  private filtered: WeakMap<Message, Message> | undefined

  /** The images of the messages that have not been asked about before. */
  unseenIn(messages: readonly Message[]): ImageBlock[] {
    const unseen = messages.filter((message) => !this.seen.has(message))
    for (const message of unseen) this.seen.add(message)
    return unseen.flatMap(imagesIn).filter((image) => !this.reasons.has(image))
  }

  leaveOut(images: readonly ImageBlock[], why: string): void {
    for (const image of images) this.reasons.set(image, why)
    this.filtered = new WeakMap()
  }

  restore(images: readonly ImageBlock[]): void {
    for (const image of images) this.reasons.delete(image)
    this.filtered = new WeakMap()
  }

  apply(messages: readonly Message[]): readonly Message[] {
    const {filtered} = this
    if (!filtered) return messages
    return messages.map((message) => {
      const result = filtered.get(message) ?? this.filter(message)
      filtered.set(message, result)
      return result
    })
  }

  private filter(message: Message): Message {
    if (message.role !== 'user' || !imagesIn(message).some((image) => this.reasons.has(image))) return message
    const noted = (block: Content): Content =>
      this.reasons.has(block) ? textBlock(`[An image was here, which ${this.reasons.get(block)}.]`) : block
    const content = message.content.map((block) =>
      block.type === 'tool_result' ? {...block, content: block.content.map(noted)} : noted(block),
    )
    return {role: 'user', content}
  }
}
