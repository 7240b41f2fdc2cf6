import {PassThrough} from 'node:stream'
import inquirer, {type DistinctQuestion} from 'inquirer'
import type {Choice, Question} from '../../../core/approver.js'
import {oneLine} from '../../../core/text.js'
import type {Key} from '../terminal/keys.js'
import {type Frame, NO_FRAME, type Screen} from '../terminal/screen.js'
import {fit, padTo, widthOf} from '../terminal/width.js'
import {clean} from '../view/clean.js'
import {hang, type Look, textRows} from '../view/rows.js'
import {InquirerOutput} from './inquirer-output.js'
import type {Prompter} from './prompter.js'

const SEQUENCES: Record<string, string> = {
  enter: '\r',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  home: '\x1b[H',
  end: '\x1b[F',
  delete: '\x1b[3~',
}
const KEY_HELP: Record<string, string> = {
  select: '↑↓ and enter',
  search: 'type to search · ↑↓ and enter',
  checkbox: 'space mark · enter done',
}
const LONGEST_QUESTION = 2000
/** What a list and its hints need under a question. */
const LIST_ROWS = 16
const PREVIEW_ROWS = 7
const MAX_NUMBERED = 9
/** A digit answers unless more text follows within this time, as in "1 more thing". */
const DIGIT_WAIT_MS = 400

/** The user began a message while a list was open. The question is asked again once the editor is empty. */
export class TypedMessage extends Error {}

/** A key as Node's readline reads it. A paste never confirms, and the keys that would close readline are dropped. */
function bytesOf({name, text}: Key): string {
  if (text) return text.replace(/\p{Cc}+/gu, ' ')
  return /^ctrl\+[abefknpuw]$/.test(name) ? String.fromCharCode(name.charCodeAt(5) & 0x1f) : (SEQUENCES[name] ?? '')
}

/** Short labels have their descriptions beside them. What a row cannot hold is shown under the list. */
function rowsFor(offered: Choice[], room: number, {theme}: Look): {value: number; name: string; description: string}[] {
  const labels = offered.map(({label}) => clean(oneLine(label, 500)))
  const column = Math.max(...labels.map(widthOf)) + 2
  return labels.map((label, value) => {
    const about = clean(oneLine(offered[value]?.description ?? '', 500))
    const isBeside = about !== '' && column <= room / 3
    const row = isBeside ? padTo(label, column) + theme.dim(about) : label
    const unseen = [widthOf(label) > room ? label : '', isBeside && widthOf(row) <= room ? '' : about].filter(Boolean)
    return {
      value,
      name: fit(row, room),
      description: hang(
        '  ',
        unseen.flatMap((text) => textRows(text, room)),
      ).join('\n'),
    }
  })
}

/** Asks with inquirer. Keys come from our own reader, so the terminal's modes stay in one hand. */
export class InquirerPrompter implements Prompter {
  /** Keys that came after an answer, which are for the next question or the editor. Undefined while one is open. */
  unused?: Key[] = []
  private readonly input = new PassThrough()
  private current = new AbortController()
  /** The list that is open. `numbered` choices have a digit. */
  private list?: {numbered: number; takesSpace: boolean}
  private output?: InquirerOutput
  private hasMatch = true
  private digit?: {key: Key; timer: NodeJS.Timeout}

  constructor(
    private readonly look: Look & {height: number},
    private readonly screen: Pick<Screen, 'refresh' | 'printNow'>,
    private readonly signal: AbortSignal,
  ) {}

  frame(): Frame {
    return this.output?.frame(this.look.width) ?? NO_FRAME
  }

  press(key: Key): void {
    if (this.unused) return void this.unused.push(key)
    const {list, digit} = this
    clearTimeout(digit?.timer)
    this.digit = undefined
    if (list && key.text !== '' && !(list.takesSpace && key.text.trim() === '' && key.name === 'text')) {
      const isChoice = !digit && key.name === 'text' && /^[1-9]$/.test(key.text) && Number(key.text) <= list.numbered
      if (!isChoice) {
        this.unused = digit ? [digit.key, key] : [key]
        return void this.current.abort(new TypedMessage())
      }
      this.digit = {key, timer: setTimeout(() => this.press({name: 'enter', text: ''}), DIGIT_WAIT_MS)}
    }
    if (key.name === 'escape') this.current.abort()
    else this.input.write(bytesOf(key))
    // Enter in a search with no match answers nothing, so the keys after it stay here.
    if (key.name === 'escape' || (key.name === 'enter' && this.hasMatch)) this.unused = []
  }

  async pick(
    text: string,
    offered: Choice[],
    {multiple = false, searchable}: Pick<Question, 'multiple' | 'searchable'> = {},
  ): Promise<number[] | undefined> {
    if (searchable) return this.search(text, offered)
    const {width, height} = this.look
    const hasOwnNumbers = offered.some(({label}) => /^\d+\. /.test(label))
    const numbered = multiple || hasOwnNumbers ? 0 : Math.min(offered.length, MAX_NUMBERED)
    const labelled = offered.map((choice, at) =>
      at < numbered ? {...choice, label: `${at + 1}. ${choice.label}`} : choice,
    )
    this.list = {numbered, takesSpace: multiple}
    const choices = rowsFor(labelled, width - (multiple ? 4 : 2), this.look)
    const pageSize = Math.max(3, Math.min(12, height - 8))
    const list = {choices, pageSize, loop: choices.length <= pageSize}
    const answer = await this.ask<number | number[]>(text, {type: multiple ? 'checkbox' : 'select', ...list})
    return answer === undefined ? undefined : [answer].flat()
  }

  async type(text: string, {secret = false, initial = ''} = {}): Promise<string | undefined> {
    this.list = undefined
    const question = secret
      ? {type: 'password', mask: '*'}
      : {type: 'input', default: initial || undefined, prefill: 'editable'}
    return (await this.ask<string>(text, question))?.trim()
  }

  /** Every typed word must be in a choice's label or description. */
  private async search(text: string, offered: Choice[]): Promise<number[] | undefined> {
    const {width, height} = this.look
    this.list = undefined
    const choices = offered.map(({label, description = ''}, value) => ({
      value,
      name: fit(clean(oneLine(label, 500)), width - 2),
      description: hang('  ', textRows(description, width - 2).slice(0, PREVIEW_ROWS)).join('\n'),
      searched: `${label} ${description}`.toLowerCase(),
    }))
    const source = (term = ''): typeof choices => {
      const words = term.toLowerCase().split(' ')
      const matches = choices.filter(({searched}) => words.every((word) => searched.includes(word)))
      this.hasMatch = matches.length > 0
      return matches
    }
    const question = {type: 'search', source, pageSize: Math.max(3, Math.min(10, height - PREVIEW_ROWS - 6))}
    const answer = await this.ask<number>(text, question)
    return answer === undefined ? undefined : [answer]
  }

  private async ask<Answer>(text: string, question: {type: string}): Promise<Answer | undefined> {
    const {theme, width, height} = this.look
    this.signal.throwIfAborted()
    this.current = new AbortController()
    const signal = AbortSignal.any([this.signal, this.current.signal])
    this.output = new InquirerOutput(() => this.screen.refresh())
    const prompt = inquirer.createPromptModule({
      input: this.input,
      output: this.output,
      signal,
      clearPromptOnDone: true,
    })
    const keys = `${this.list?.numbered ? 'number, or ' : ''}${KEY_HELP[question.type] ?? 'enter done'} · esc cancel`
    const style = {
      message: String,
      answer: String,
      error: theme.bad,
      help: theme.dim,
      description: theme.dim,
      highlight: theme.accent,
      searchTerm: theme.accent,
      defaultAnswer: theme.dim,
      keysHelpTip: () => theme.dim(fit(`  ${keys}`, width)),
    }
    const rows = textRows(text.slice(0, LONGEST_QUESTION), width - 2).map(theme.bold)
    // A frame cannot be scrolled, so the start of a tall question goes into the scrollback.
    const start = rows.splice(0, rows.length > Math.max(4, height - LIST_ROWS) ? rows.length - 1 : 0)
    if (start.length > 0) this.screen.printNow(start.map((row) => `  ${row}`))
    const asked = {
      ...question,
      name: 'answer',
      message: hang('  ', rows).join('\n').trimStart(),
      theme: {prefix: theme.accent('?'), icon: {cursor: '›', checked: ' ◉', unchecked: ' ○'}, style},
    }
    const typedAhead = this.unused ?? []
    this.unused = undefined
    for (const key of typedAhead) this.press(key)
    try {
      return (await prompt([asked as DistinctQuestion])).answer
    } catch (error) {
      this.signal.throwIfAborted()
      if (signal.reason instanceof TypedMessage) throw signal.reason
      if (!signal.aborted) throw error
      return undefined
    } finally {
      clearTimeout(this.digit?.timer)
      this.output = undefined
    }
  }
}
