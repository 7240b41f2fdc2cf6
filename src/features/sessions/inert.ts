import {marked} from 'marked'
import {codeBlock} from '../../core/text.js'

const OPENING_FENCE = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})\s*([\w+#.-]*)/
/** After any quote and list marks: a heading, the line under one, a fence, or a label of the export's own. */
const STRUCTURE = /^((?:[ \t>]|[-+*][ \t]|\d+[.)][ \t])*)(#+(?:\s|$)|=+\s*$|-+\s*$|~~~|\*\*(?:Tool call|Result|Error):)/
/** An escaped backtick or backslash, a simple code span, or the start of a span, a tag or an image. */
const INLINE = /\\[\\`]|`[^`]+`(?!`)|`+|<(?=[A-Za-z/!?])|!\[/g

function inertLine(line: string): string {
  return line.replace(STRUCTURE, '$1\\$2').replace(INLINE, (found) => {
    if (found === '<') return '&lt;'
    if (found === '![') return '!\\['
    return /^`+$/.test(found) ? found.replaceAll('`', '\\`') : found
  })
}

/** A link or a table can part a code span from its backticks, which only a parser sees. */
function hasLiveHtml(markdown: string): boolean {
  let found = false
  if (markdown.includes('<'))
    marked.walkTokens(marked.lexer(markdown), ({type}) => {
      found ||= type === 'html'
    })
  return found
}

/** Keeps the lists, emphasis and code of some Markdown, and makes text of its headings, HTML and images. */
export function inertMarkdown(text: string): string {
  const lines = text.split(/\r\n|[\n\r\u2028\u2029]/)
  const parts: string[] = []
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string
    const [, indent = '', fence, language] = OPENING_FENCE.exec(line) ?? []
    if (!fence) {
      parts.push(inertLine(line))
      continue
    }
    const closing = new RegExp(`^\\s*${fence}+\\s*$`)
    const code: string[] = []
    for (at++; at < lines.length && !closing.test(lines[at] as string); at++) {
      const each = lines[at] as string
      code.push(each.startsWith(indent) ? each.slice(indent.length) : each)
    }
    // At the margin and always closed, so that it cannot swallow what follows.
    parts.push(codeBlock(code.join('\n'), language))
  }
  const markdown = parts.join('\n')
  return hasLiveHtml(markdown) ? codeBlock(text) : markdown
}
