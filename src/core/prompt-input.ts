import type {ImageBlock} from './messages.js'
import type {Mode, TurnDenial} from './permissions.js'

export interface PromptInput {
  /** What the model is sent. */
  text: string
  /** What the user typed, when that differs from `text`, as for a macro. */
  typed?: string
  /** The text in which `@path` references and image paths count: never stdin, nor a macro's arguments. */
  references?: string
  /** Files that the user dragged into the terminal. They are attached without an approval. */
  dragged?: string[]
  /** Told to the model with the prompt, and hidden from the user. */
  reminders?: string[]
  /** Images that came with the prompt as data. */
  imageData?: ImageBlock[]
  /** Paths of images to attach. */
  images?: string[]
  /** A model name from frontmatter, for this prompt only. */
  model?: string
  /** Allow rules for this prompt only. */
  preApproved?: string[]
  /** Deny rules for this turn only. */
  denied?: TurnDenial[]
  /** The loosest mode for this prompt only. */
  ceiling?: Mode
  /** Goes on with the turn before it, for /undo, /rewind and the limit on turns. */
  continuesTurn?: boolean
}
