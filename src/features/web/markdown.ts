import vm from 'node:vm'
import Turndown from 'turndown'
import {CcError} from '../../core/errors.js'

const CONVERSION_TIMEOUT_MS = 10_000

/** The little of a DOM element that the rules use. */
interface Element {
  nodeName: string
  textContent: string | null
  getAttribute(name: string): string | null
  querySelector(selector: string): Element | null | undefined
  parentNode: Element
  children: {length: number}
  childNodes: ArrayLike<Element>
}

const UNREAD = ['script', 'style', 'noscript', 'template', 'svg', 'iframe', 'canvas', 'select']

function closestTable(node: Element): Element {
  return node.nodeName === 'TABLE' || !node.parentNode ? node : closestTable(node.parentNode)
}

/** Highlighters end a line of code with `<br>` as often as with a newline. */
function codeOf(node: Element): string {
  if (node.nodeName === '#text') return node.textContent ?? ''
  return node.nodeName === 'BR' ? '\n' : Array.from(node.childNodes, codeOf).join('')
}

export function markdownOf(html: string, base: URL): string {
  const converter = new Turndown({headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-'})
  const rule = (filter: string[], replace: (content: string, node: Element) => string): void =>
    void converter.addRule(filter.join(), {
      filter: ({nodeName}) => filter.includes(nodeName.toLowerCase()),
      replacement: (content, node) => replace(content, node as unknown as Element),
    })
  const linked = (text: string, target: string | null): string => {
    const url = target && !target.startsWith('#') && URL.canParse(target, base.href) ? new URL(target, base) : undefined
    return text && url && /^https?:$/.test(url.protocol) ? `[${text}](${url.href})` : text
  }
  // A model reads this, and to it `snake\_case` is a different name.
  converter.escape = (text) => text
  rule(UNREAD, () => '')
  rule(['title'], (content) => `Title: ${content}\n\n`)
  rule(['a'], (content, node) => linked(content.trim(), node.getAttribute('href')))
  rule(['img'], (_, node) => node.getAttribute('alt') ?? '')
  rule(['pre'], (_, node) => {
    const code = codeOf(node).trimEnd()
    const fence = code.includes('```') ? '~~~~' : '```'
    return `\n\n${fence}\n${code}\n${fence}\n\n`
  })
  rule(
    ['td', 'th'],
    (content) =>
      ` ${content
        .trim()
        .replace(/\s*\n\s*/g, ' ')
        .replaceAll('|', '\\|')} |`,
  )
  rule(['thead', 'tbody', 'tfoot'], (content) => content)
  rule(['tr'], (content, node) => {
    const isFirst = closestTable(node).querySelector('tr') === node
    return `\n|${content}${isFirst ? `\n|${' --- |'.repeat(node.children.length)}` : ''}`
  })
  try {
    // Deep nesting takes quadratic time, and only `vm` can stop code that never yields.
    return vm.runInNewContext('convert()', {convert: () => converter.turndown(html)}, {timeout: CONVERSION_TIMEOUT_MS})
  } catch {
    throw new CcError(`${base.href} is too complex to turn into text. Use another source.`)
  }
}
