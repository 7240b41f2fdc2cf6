import {Lexer, type MarkedToken, type Token, type Tokens} from 'marked'
import {padTo, widthOf} from '../terminal/width.js'
import type {Highlighter} from './highlighter.js'
import {hang, wrap} from './rows.js'
import type {Paint, Theme} from './theme.js'

const COLUMN_GAP = '  '
/** A table whose columns would be narrower is shown as one record after another. */
const NARROWEST_COLUMN = 12

/** Word by word, so that a style survives being wrapped. */
const paintWords = (text: string, paint: Paint): string => text.replace(/\S+/g, paint)

export function blocksOf(markdown: string): Token[] {
  try {
    return Lexer.lex(markdown).filter(({type}) => type !== 'space')
  } catch {
    // Nested deeper than the stack.
    return [{type: 'html', raw: markdown}]
  }
}

/** Turns Markdown that holds no control characters into rows. */
export class Markdown {
  constructor(
    private readonly theme: Theme,
    private readonly highlighter: Highlighter,
  ) {}

  rows(block: Token, width: number): string[] {
    const {theme} = this
    const token = block as MarkedToken
    switch (token.type) {
      case 'heading': {
        const paint: Paint = (word) => theme.bold(token.depth <= 2 ? theme.accent(word) : word)
        return wrap(paintWords(this.inline(token.tokens), paint), width)
      }
      case 'paragraph':
      case 'text':
        return wrap(token.tokens ? this.inline(token.tokens) : token.text, width)
      case 'code':
        // Left to the terminal to wrap, so that a long line is copied as one.
        return this.highlighter
          .rows(token.text, token.lang?.split(/[\s:]/)[0] ?? '', theme)
          .map((row) => row && `  ${row}`)
      case 'blockquote':
        return this.children(token.tokens, width - 2, ['']).map((row) => theme.dim('│ ') + row)
      case 'list':
        return token.items.flatMap((item, index) => {
          const bullet = token.ordered ? `${Number(token.start) + index}. ` : '- '
          const mark = bullet + (item.task ? `[${item.checked ? 'x' : ' '}] ` : '')
          const rows = this.children(item.tokens, width - mark.length, [])
          return hang(theme.dim(mark), rows.length > 0 ? rows : [''])
        })
      case 'table':
        return this.table(token, width)
      case 'hr':
        return [theme.dim('─'.repeat(Math.max(3, Math.min(width, 40))))]
      default:
        return wrap(token.raw.trimEnd(), width)
    }
  }

  private children(tokens: Token[], width: number, between: string[]): string[] {
    return tokens
      .filter(({type}) => type !== 'space' && type !== 'checkbox')
      .flatMap((token, index) => [...(index > 0 ? between : []), ...this.rows(token, width)])
  }

  private inline(tokens: Token[]): string {
    return tokens.map((token) => this.span(token as MarkedToken)).join('')
  }

  private span(token: MarkedToken): string {
    const {theme} = this
    switch (token.type) {
      case 'strong':
        return paintWords(this.inline(token.tokens), theme.bold)
      case 'em':
        return paintWords(this.inline(token.tokens), theme.italic)
      case 'del':
        // One tilde is more often a home folder or "about" than a deletion.
        return token.raw.startsWith('~~') ? paintWords(this.inline(token.tokens), theme.struck) : token.raw
      case 'codespan':
        return theme.hasColour ? paintWords(token.text, theme.accent) : token.raw
      case 'link':
      case 'image': {
        const label = paintWords(this.inline(token.tokens), theme.underline)
        return token.href.endsWith(token.text) ? label || token.href : `${label} ${theme.dim(`(${token.href})`)}`
      }
      case 'br':
        return '\n'
      case 'checkbox':
        return ''
      case 'escape':
        return token.text
      default:
        return token.raw
    }
  }

  private table({header, rows, align}: Tokens.Table, width: number): string[] {
    const {theme} = this
    const titles = header.map(({tokens}) => paintWords(this.inline(tokens), theme.bold))
    const body = rows.map((cells) => cells.map(({tokens}) => this.inline(tokens)))
    const widths = titles.map((title, column) =>
      Math.max(widthOf(title), ...body.map((row) => widthOf(row[column] ?? ''))),
    )
    const room = width - COLUMN_GAP.length * (widths.length - 1)
    for (let over = widths.reduce((sum, each) => sum + each) - room; over > 0; over--) {
      const widest = Math.max(...widths)
      if (widest <= NARROWEST_COLUMN)
        return body.flatMap((cells, index) => [
          ...(index > 0 ? [''] : []),
          ...cells.flatMap((cell, column) => wrap(`${titles[column]}: ${cell}`, width)),
        ])
      widths[widths.indexOf(widest)] = widest - 1
    }
    const aligned = (text: string, size: number, column: number): string =>
      align[column] === 'right' ? ' '.repeat(Math.max(0, size - widthOf(text))) + text : padTo(text, size)
    const rowsOf = (cells: string[]): string[] => {
      const wrapped = widths.map((size, column) => wrap(cells[column] ?? '', size))
      return Array.from({length: Math.max(...wrapped.map(({length}) => length))}, (_, line) =>
        widths
          .map((size, column) => aligned(wrapped[column]?.[line] ?? '', size, column))
          .join(COLUMN_GAP)
          .trimEnd(),
      )
    }
    const rule = theme.dim(widths.map((size) => '─'.repeat(size)).join(COLUMN_GAP))
    return [...rowsOf(titles), rule, ...body.flatMap(rowsOf)]
  }
}
