import {printable} from '../../../core/text.js'

/** Markup that `html` made. Any other value is text. */
export class Html {
  constructor(readonly source: string) {}
}

type Part = Html | string | number | false | null | undefined | readonly Part[]

function sourceOf(part: Part): string {
  if (part instanceof Html) return part.source
  if (Array.isArray(part)) return part.map(sourceOf).join('')
  if (part === false || part === null || part === undefined) return ''
  return printable(String(part)).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`)
}

/** A template whose values are escaped, for an element's content or a quoted attribute. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(strings.map((text, index) => text + sourceOf(parts[index])).join(''))
}

export const badge = (tone: 'good' | 'bad' | 'warn', text: string): Html =>
  html`<span class="badge ${tone}">${text}</span>`

/** A browser drops a line break that follows the tag, so the text's own first one needs another before it. */
export const pre = (text: string): Html => html`<pre>\n${text.trimEnd()}</pre>`

export const fold = (summary: Part, body: Part, isOpen = false): Html =>
  html`<details${isOpen && ' open'}><summary>${summary}</summary>${body}</details>`
