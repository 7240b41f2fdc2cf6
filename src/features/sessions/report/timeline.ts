import {clipMiddle, formatCount, oneLine, plural} from '../../../core/text.js'
import {formatUsd} from '../../../core/usage.js'
import {badge, fold, type Html, html, pre} from './html.js'
import type {Aside, CallStep, Timeline, Turn} from './turns.js'

const TURNS_IN_GROUP = 50
/** The calls of a page share this many characters, within the bounds for each. */
const ROOM = {page: 8_000_000, least: 1000, most: 30_000}

export function roomForEach(timelines: readonly Timeline[]): number {
  const texts = timelines.flatMap(({turns}) => turns).reduce((sum, {calls}) => sum + 1 + calls.length, 0)
  return Math.round(Math.max(ROOM.least, Math.min(ROOM.most, ROOM.page / texts)))
}

/** Tools name what they work on first: a command, a path, a pattern. */
export function subjectOf(input: unknown): string {
  const values = Object.values(input ?? {})
  return oneLine(values.find((value) => typeof value === 'string') ?? '', 160)
}

function callView({call, result, isDenied}: CallStep, room: number): Html {
  const input = Object.entries(call.input)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n')
  const output = result?.content.map((part) => (part.type === 'text' ? part.text : '(image)')).join('\n')
  const trouble = isDenied
    ? badge('warn', 'denied')
    : result
      ? result.isError && badge('bad', 'failed')
      : badge('warn', 'no result')
  return fold(
    html`<b>${oneLine(call.name)}</b> <code>${subjectOf(call.input)}</code> ${trouble}`,
    [input, output].map((text) => text && pre(clipMiddle(text, room))),
  )
}

function asideView({kind, text}: Aside, room: number): Html {
  if (kind === 'event') return html`<p class="dim"><i>${text}</i></p>`
  const shown = clipMiddle(text, room)
  if (kind === 'objection') return fold(html`<b>cc</b> ${oneLine(text.split('\n', 1)[0] ?? '')}`, pre(shown))
  return html`<p class="prompt text"><b>User</b>\n${shown}</p>`
}

export function utcTime(time: string): string {
  const iso: string | null = new Date(time).toJSON()
  return (iso ?? '').slice(0, 19).replace('T', ' ')
}

function turnView(
  {number, time, before, text, calls, costUsd, contextTokens}: Turn,
  room: number,
  isMain: boolean,
): Html {
  const paid =
    contextTokens > 0 ? [costUsd === null ? '' : formatUsd(costUsd), `${formatCount(contextTokens)} tokens`] : []
  return html`<div class="turn"${isMain && html` id="turn-${number}"`}>${before.map((aside) => asideView(aside, room))}
<p class="dim">${[`Turn ${number}`, utcTime(time).slice(11), ...paid].filter(Boolean).join(' · ')}</p>
${text.trim() && html`<p class="text">${clipMiddle(text.trim(), room)}</p>`}${calls.map((step) => callView(step, room))}</div>\n`
}

function groupSummary(turns: readonly Turn[]): Html {
  const calls = turns.flatMap((turn) => turn.calls)
  const denied = calls.filter(({isDenied}) => isDenied).length
  const failed = calls.filter(({isDenied, result}) => !isDenied && result?.isError).length
  return html`<b>Turns ${turns[0]?.number} to ${turns.at(-1)?.number}</b> <span class="dim">${plural(calls.length, 'call')}</span>
${failed > 0 && badge('bad', `${failed} failed`)} ${denied > 0 && badge('warn', `${denied} denied`)}`
}

/** A long run is folded into groups, whose summaries say where calls went wrong. */
export function timelineView({turns, after}: Timeline, room: number, isMain: boolean): Html {
  const views = (some: readonly Turn[]): Html[] => some.map((turn) => turnView(turn, room, isMain))
  const count = Math.ceil(turns.length / TURNS_IN_GROUP)
  const group = (_: unknown, index: number): Html => {
    const some = turns.slice(index * TURNS_IN_GROUP, (index + 1) * TURNS_IN_GROUP)
    return fold(groupSummary(some), views(some))
  }
  const end = after.length > 0 && html`<div class="turn">${after.map((aside) => asideView(aside, room))}</div>`
  return html`${count > 1 ? Array.from({length: count}, group) : views(turns)}${end}`
}
