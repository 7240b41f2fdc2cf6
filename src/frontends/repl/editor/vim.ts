import type {Draft} from './draft.js'
import {destination, firstNonBlank, MOTION, type Range, rangeOf, TEXT_OBJECT} from './vim-motions.js'

const COMMAND = /^([1-9]\d{0,2})?(?:([dcy])([1-9]\d{0,2})?)?(.*)$/su
const SHORTHANDS: Record<string, string> = {x: 'dl', X: 'dh', s: 'cl', S: 'cc', D: 'd$', C: 'c$', Y: 'yy'}
const REVERSED: Record<string, string> = {f: 'F', F: 'f', t: 'T', T: 't'}

const swapCase = (text: string): string => (text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase())

/** Vim's normal mode over a draft. In insert mode the ordinary keys apply. */
export class Vim {
  inserting = true
  private pending = ''
  private registerIsLines = false
  private lastFind = ''
  private lastChange = {command: '', inserted: ''}
  private insertedFrom = 0

  /** `moveRow` goes up or down a row, or through the history at the draft's edge. */
  constructor(
    private readonly draft: Draft,
    private readonly moveRow: (step: -1 | 1) => void,
  ) {}

  escape(): void {
    const {draft} = this
    this.pending = ''
    if (!this.inserting) return
    this.inserting = false
    this.lastChange.inserted = draft.text.slice(this.insertedFrom, draft.cursor)
    draft.cursor = Math.max(draft.lineStart(), draft.before())
  }

  press(character: string): void {
    const command = this.pending + character
    const [, , operator, , rest = ''] = COMMAND.exec(command) ?? []
    this.pending = (operator ? /^[gfFtTia]?$/ : /^[gfFtTr]?$/).test(rest) ? command : ''
    if (this.pending) return
    const {draft} = this
    const before = draft.text
    draft.remember()
    this.run(command)
    if ((draft.text !== before || this.inserting) && !/^\d*[u.]$/.test(command))
      this.lastChange = {command, inserted: ''}
    if (this.inserting) this.insertedFrom = draft.cursor
    else if (draft.cursor === draft.lineEnd()) draft.cursor = Math.max(draft.lineStart(), draft.before())
  }

  private run(command: string): void {
    const [, first = '', operator, second = '', typed = ''] = COMMAND.exec(command) ?? []
    const count = Math.min(999, Number(first || 1) * Number(second || 1))
    if (/^[fFtT]./u.test(typed)) this.lastFind = typed
    const reversedFind = this.lastFind.replace(/^./, (letter) => REVERSED[letter] ?? letter)
    const rest = typed === ';' ? this.lastFind : typed === ',' ? reversedFind : typed
    if (operator) {
      const isKnown = rest === operator || MOTION.test(rest) || TEXT_OBJECT.test(rest)
      const range = isKnown ? rangeOf(this.draft, operator, rest, count) : undefined
      if (range) this.operate(operator, range)
    } else if (SHORTHANDS[rest]) this.run(first + SHORTHANDS[rest])
    else if (/^[iaIAoO]$/.test(rest)) this.startInserting(rest)
    else if (MOTION.test(rest) && !/^[jk]$/.test(rest))
      this.draft.cursor = destination(this.draft, rest, count) ?? this.draft.cursor
    else for (let left = count; left > 0; left--) this.act(rest, left === 1)
  }

  private operate(operator: string, {from, to, linewise = false}: Range): void {
    const {draft} = this
    const taken = draft.text.slice(from, to)
    if (operator === 'y') draft.cursor = linewise ? draft.cursor : from
    else if (operator === 'd' && linewise) {
      if (to < draft.text.length) draft.cut(from, to + 1)
      else draft.cut(Math.max(0, from - 1), to)
      draft.cursor = firstNonBlank(draft, draft.cursor)
    } else draft.replace(from, to, '')
    draft.register = taken
    this.registerIsLines = linewise
    this.inserting = operator === 'c'
  }

  private startInserting(key: string): void {
    const {draft} = this
    if (key === 'a') draft.cursor = Math.min(draft.after(), draft.lineEnd())
    if (key === 'I') draft.cursor = firstNonBlank(draft, draft.cursor)
    if (key === 'A') draft.cursor = draft.lineEnd()
    if (key === 'o' || key === 'O') this.openLine(key === 'o', '')
    this.inserting = true
  }

  private openLine(below: boolean, text: string): void {
    const {draft} = this
    const position = below ? draft.lineEnd() : draft.lineStart()
    draft.replace(position, position, below ? `\n${text}` : `${text}\n`)
    draft.cursor = below ? position + 1 : position
  }

  private act(key: string, isLast: boolean): void {
    const {draft} = this
    const under = draft.text.slice(draft.cursor, Math.min(draft.after(), draft.lineEnd()))
    if (key === 'j' || key === 'k') this.moveRow(key === 'j' ? 1 : -1)
    else if (key === 'u') draft.undo()
    else if (key === '.') this.repeat()
    else if (key === 'p' || key === 'P') this.put(key === 'p', under)
    else if (key === '~' && under) draft.replace(draft.cursor, draft.after(), swapCase(under))
    else if (key[0] === 'r' && under) {
      draft.replace(draft.cursor, draft.after(), key.slice(1))
      if (isLast) draft.cursor = draft.before()
    } else if (key === 'J' && draft.lineEnd() < draft.text.length) {
      draft.replace(draft.lineEnd(), firstNonBlank(draft, draft.lineEnd() + 1), ' ')
      draft.cursor--
    }
  }

  private put(after: boolean, under: string): void {
    const {draft} = this
    if (this.registerIsLines) this.openLine(after, draft.register)
    else if (draft.register) {
      if (after) draft.cursor += under.length
      draft.insert(draft.register)
      draft.cursor = draft.before()
    }
  }

  private repeat(): void {
    this.run(this.lastChange.command)
    if (!this.inserting) return
    this.insertedFrom = this.draft.cursor
    this.draft.insert(this.lastChange.inserted)
    this.escape()
  }
}
