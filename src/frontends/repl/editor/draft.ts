import {characterAt, characterBefore} from '../terminal/width.js'

export const MAX_DRAFT_LENGTH = 1_000_000
export const TOO_LONG = `A message may hold ${MAX_DRAFT_LENGTH} characters. Save that text in a file and name it with @.`
const MAX_UNDO_STEPS = 100

/** The text being written, with its cursor. Positions are UTF-16 offsets at the edges of whole characters. */
export class Draft {
  text = ''
  cursor = 0
  /** What was cut last. */
  register = ''
  private readonly undoSteps: {text: string; cursor: number}[] = []

  /** Marks a state that `undo` comes back to. */
  remember(): void {
    if (this.undoSteps.at(-1)?.text !== this.text) this.undoSteps.push({text: this.text, cursor: this.cursor})
    if (this.undoSteps.length > MAX_UNDO_STEPS) this.undoSteps.shift()
  }

  undo(): void {
    if (this.undoSteps.at(-1)?.text === this.text) this.undoSteps.pop()
    Object.assign(this, this.undoSteps.pop())
  }

  set(text: string): void {
    this.remember()
    this.replace(0, this.text.length, text)
  }

  replace(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to)
    this.cursor = from + text.length
  }

  insert(text: string): void {
    this.replace(this.cursor, this.cursor, text)
  }

  /** Removes what lies between two positions, in either order, into the register. */
  cut(one: number, other: number): void {
    const [from, to] = [Math.min(one, other), Math.max(one, other)]
    if (from === to) return
    this.remember()
    this.register = this.text.slice(from, to)
    this.replace(from, to, '')
  }

  before(position = this.cursor): number {
    return position - characterBefore(this.text, position).length
  }

  after(position = this.cursor): number {
    return position + characterAt(this.text, position).length
  }

  lineStart(position = this.cursor): number {
    return position === 0 ? 0 : this.text.lastIndexOf('\n', position - 1) + 1
  }

  lineEnd(position = this.cursor): number {
    const end = this.text.indexOf('\n', position)
    return end < 0 ? this.text.length : end
  }

  /** The position reached by passing characters that match, forwards. */
  skip(pattern: RegExp, position: number): number {
    let reached = position
    while (reached < this.text.length && pattern.test(characterAt(this.text, reached))) reached = this.after(reached)
    return reached
  }

  skipBack(pattern: RegExp, position: number): number {
    let reached = position
    while (reached > 0 && pattern.test(characterBefore(this.text, reached))) reached = this.before(reached)
    return reached
  }
}
