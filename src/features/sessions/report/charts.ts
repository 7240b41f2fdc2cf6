import {formatCount, plural} from '../../../core/text.js'
import {formatUsd} from '../../../core/usage.js'
import {type Html, html} from './html.js'
import type {Turn} from './turns.js'

const MAX_BARS = 100
const LEAST_SLOTS = 12

/** Past MAX_BARS turns, a bar stands for several and shows the highest, so that no spike is averaged away. */
function chart(title: string, values: readonly number[], format: (value: number) => string): Html {
  const size = Math.ceil(values.length / MAX_BARS)
  const bars = Array.from({length: Math.ceil(values.length / size)}, (_, index) => {
    const some = values.slice(index * size, (index + 1) * size)
    const value = Math.max(...some)
    return {value, turn: index * size + some.indexOf(value) + 1}
  })
  const top = Math.max(...bars.map(({value}) => value))
  const slots = Math.max(bars.length, LEAST_SLOTS)
  const rects = bars.map(({value, turn}, index) => {
    const height = top > 0 ? (100 * value) / top : 0
    const rect = html`<rect x="${index + 0.1}" y="${(100 - height).toFixed(2)}" width="0.8" height="${height.toFixed(2)}"/>`
    return html`<a href="#turn-${turn}" tabindex="-1"><title>Turn ${turn}: ${format(value)}</title>${rect}</a>`
  })
  const grouping = size > 1 && `Each bar is the highest of ${size} turns`
  return html`<figure><figcaption><b>${title}</b></figcaption>
<div class="axis"><span>${format(top)}</span><span>${grouping}</span></div>
<svg viewBox="0 0 ${slots} 100" preserveAspectRatio="none" role="img" aria-label="${title}, at most ${format(top)}">${rects}</svg>
<div class="axis" style="width:${Math.round((100 * bars.length) / slots)}%;white-space:nowrap"><span>Turn 1</span><span>${values.length > 1 && formatCount(values.length)}</span></div></figure>`
}

export function charts(turns: readonly Turn[]): Html {
  if (turns.length === 0) return html`<p class="dim">The model gave no reply.</p>`
  const costs = turns.map(({costUsd}) => costUsd ?? 0)
  const contexts = turns.map(({contextTokens}) => contextTokens)
  const unpriced = turns.filter(({costUsd}) => costUsd === null).length
  return html`<div class="charts">${unpriced < turns.length && chart('Cost by turn', costs, formatUsd)}
${chart('Context by turn', contexts, (tokens) => `${formatCount(tokens)} tokens`)}</div>
${unpriced > 0 && html`<p class="warn">The cost of ${unpriced} of ${plural(turns.length, 'turn')} is unknown, since a model has no price.</p>`}`
}
