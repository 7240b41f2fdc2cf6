import type {HLJSApi} from 'highlight.js'
import type {Paint, Theme} from './theme.js'

const LONGEST_HIGHLIGHTED = 50_000
const ENTITIES: Record<string, string> = {'&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#x27;': "'"}

function paintFor(tag: string, theme: Theme): Paint | undefined {
  if (/-(comment|quote|meta)\b/.test(tag)) return theme.dim
  if (/-(keyword|doctag|name|selector)\b/.test(tag)) return theme.keyword
  if (/-(string|regexp|addition)\b/.test(tag)) return theme.good
  if (/-(number|literal|symbol|variable)\b/.test(tag)) return theme.literal
  if (/-(title|built_in|type|attr|attribute|section)\b/.test(tag)) return theme.accent
  return tag.includes('-deletion') ? theme.bad : undefined
}

/** Colours code. Its grammars are too heavy for start-up, so code is plain until `load` has run. */
export class Highlighter {
  private engine?: HLJSApi

  async load(): Promise<void> {
    this.engine ??= (await import('highlight.js/lib/common')).default
  }

  /** One row for each line, with no style left open at its end. */
  rows(code: string, language: string, theme: Theme): string[] {
    if (!theme.hasColour || code.length > LONGEST_HIGHLIGHTED || !this.engine?.getLanguage(language))
      return code.split('\n')
    const open: (Paint | undefined)[] = []
    const html = this.engine.highlight(code, {language, ignoreIllegals: true}).value
    const painted = html.replace(/<[^>]+>|[^<\n]+/g, (piece) => {
      if (piece === '</span>') open.pop()
      else if (piece.startsWith('<')) open.push(paintFor(piece, theme) ?? open.at(-1))
      else return (open.at(-1) ?? String)(piece.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity))
      return ''
    })
    return painted.split('\n')
  }
}
