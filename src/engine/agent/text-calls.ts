import {FORMATS, type Format, WRAPPERS, type WrittenCall} from './text-call-formats.js'

/** A reply with more places that look like a call is a document, not a request. */
const MAX_CANDIDATES = 64
const MAX_AFTERWORD = 120
const FENCE = /^[ \t]*(?:```|~~~).*$/gm
const SHOWS =
  /\b(examples?|e\.g|for instance|such as|like (this|so)|looks? like|samples?|syntax|would|could|might|you can|is written|says|said|quot(e|es|ed|ing)|never|do not|don['’]t|will not|won['’]t|did not|didn['’]t)\b|例如|示例|比如/i
const DESCRIBES = /\b(formats?|contains?|contents?|holds|reads|shows?|wrote|emits?|printed|found|was|were|is|are)\b/i
const INTENDS =
  /\b(I['’]ll|I will|I['’]m going to|I am going to|I need to|let me|let['’]s|calling|running)\b|我来|让我|我将/i

export type TextCalls =
  /** `prose` is the reply without them. */
  | {calls: WrittenCall[]; prose: string}
  /** The reply tries to call a tool, but what it means is not certain enough to run. */
  | 'unclear'
  | undefined

interface Span {
  start: number
  end: number
  /** Undefined if it cannot be read. */
  calls: WrittenCall[] | undefined
  isPlain: boolean
}

function nextOpening(text: string, from: number): {format: Format; found: RegExpExecArray} | undefined {
  const openings = FORMATS.flatMap((format) => {
    const opener = new RegExp(format.opener.source, 'gm')
    opener.lastIndex = from
    const found = opener.exec(text)
    return found ? [{format, found}] : []
  })
  return openings.sort((one, other) => one.found.index - other.found.index)[0]
}

/** In inline code, or in a Markdown quotation. */
function isQuoted(text: string, at: number): boolean {
  const before = text.slice(text.lastIndexOf('\n', at) + 1, at)
  return /^\s*>/.test(before) || before.split('`').length % 2 === 0
}

function spansIn(text: string, isTool: (name: string) => boolean): Span[] | undefined {
  const spans: Span[] = []
  for (let from = 0, tries = 0; tries < MAX_CANDIDATES; tries++) {
    const opening = nextOpening(text, from)
    if (!opening) return spans
    const {format, found} = opening
    const {isPlain = false} = format
    const after = found.index + found[0].length
    const reading = format.read(text, after, found[1] ?? '')
    from = reading?.end ?? after + 1
    if (isQuoted(text, found.index)) continue
    // A bare name with no arguments is data, such as a row of a list of tools.
    const isCall = (call: WrittenCall): boolean =>
      isTool(call.name) && (Object.keys(call.input).length > 0 || /\{\s*\}/.test(text.slice(after, from)))
    const named = /^\s*\{\s*"name":\s*"([\w.-]+)",\s*"(?:arguments|parameters)"/.exec(
      text.slice(after, after + 200),
    )?.[1]
    if (isPlain && !(reading ? reading.calls.every(isCall) : named !== undefined && isTool(named))) continue
    spans.push({start: found.index, end: reading?.end ?? text.length, calls: reading?.calls, isPlain})
    if (!reading) return spans
  }
  return spans.some(({isPlain}) => !isPlain) ? spans.map((span) => ({...span, calls: undefined})) : undefined
}

const proseOf = (text: string): string => text.replace(WRAPPERS, '').replace(FENCE, '').trim()
const lastSentence = (prose: string): string =>
  prose
    .slice(-400)
    .split(/(?<=[.!?])\s+|\n/)
    .at(-1) ?? ''

/** The tool calls that a reply writes as text, when they are its point and not an example. */
export function textCallsIn(reply: string, isTool: (name: string) => boolean): TextCalls {
  // What a model only thought of doing is not a request.
  const text = /^\s*<think>/.test(reply) ? reply.split('</think>').slice(1).join('</think>') : reply
  const spans = spansIn(text, isTool) ?? []
  const [first] = spans
  if (!first) return undefined
  const before = text.slice(0, first.start)
  const lead = proseOf(before)
  const gaps = spans.map(({end}, index) => proseOf(text.slice(end, spans[index + 1]?.start)).replace(/^[;,\]]$/, ''))
  const rest = gaps.filter(Boolean).join('\n')
  const sentence = lastSentence(lead)
  const intends = INTENDS.test(sentence)
  if (
    SHOWS.test(sentence) ||
    SHOWS.test(rest.slice(0, 400)) ||
    (!intends && DESCRIBES.test(sentence) && sentence.endsWith(':'))
  )
    return undefined
  const isFenced = (before.match(FENCE)?.length ?? 0) % 2 === 1
  if ((isFenced || first.isPlain) && !intends && (lead !== '' || rest !== '')) return undefined
  const isAside = rest.length > MAX_AFTERWORD || (rest !== '' && !intends && !INTENDS.test(rest))
  if (isAside || /\b(examples?|for instance)\b/i.test(lead.slice(-400)) || spans.some(({calls}) => !calls))
    return 'unclear'
  return {calls: spans.flatMap(({calls = []}) => calls), prose: [lead, rest].filter(Boolean).join('\n')}
}
