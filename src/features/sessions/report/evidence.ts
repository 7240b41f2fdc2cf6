// What a reviewer weighs: the diffs, the output of the check, and what was denied.
import type {FileDiff} from '../../../core/checkpoints.js'
import type {Denial} from '../../../core/permissions.js'
import type {AttemptRecord, RunRecord} from '../../../core/run-record.js'
import {clip, oneLine, plural} from '../../../core/text.js'
import {badge, fold, type Html, html, pre} from './html.js'
import {subjectOf} from './timeline.js'

const MAX_OPEN_LINES = 200
const MAX_OPEN_FILES = 10

type Titled = AttemptRecord & {title: string}

const nothing = (text: string): Html => html`<p class="dim">${text}</p>`

/** Each attempt, named only as far as there are others to tell it from. */
export function attemptsOf(runs: readonly RunRecord[]): Titled[] {
  return runs.flatMap(({attempts}, run) =>
    attempts.map((attempt, index) => {
      const names = [
        runs.length > 1 && `Run ${run + 1}`,
        attempts.length > 1 && `Attempt ${index + 1}`,
        attempts.length > 1 && attempt.model,
      ]
      return {...attempt, title: names.filter(Boolean).join(' · ')}
    }),
  )
}

function lineView(line: string): Html {
  if (line.startsWith('+')) return html`<ins>${line}</ins>`
  if (line.startsWith('-')) return html`<del>${line}</del>`
  return line.startsWith('@@') ? html`<span class="hunk">${line}</span>` : html`${line}\n`
}

function fileView({path, patch = '', omitted}: FileDiff, mayOpen: boolean): Html {
  const name = html`<code><b>${path}</b></code>`
  const start = patch.search(/^@@/m)
  if (start < 0) return html`<div class="card"><p>${name} <span class="dim">${omitted ?? patch}</span></p></div>`
  const lines = patch
    .slice(start)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length
  const head = patch.slice(0, start)
  const fate = (/^--- \/dev\/null/m.test(head) && 'added') || (/^\+\+\+ \/dev\/null/m.test(head) && 'deleted')
  const summary = html`${name} <span class="good">+${count('+')}</span> <span class="bad">−${count('-')}</span>
<span class="dim">${fate || /^Mode of .*/.exec(head)?.[0]}</span>`
  return fold(summary, html`<pre>${lines.map(lineView)}</pre>`, mayOpen && lines.length <= MAX_OPEN_LINES)
}

export function changes(attempts: readonly Titled[]): Html {
  const unknown = attempts.length === 0 || attempts.some(({diff}) => diff === null)
  const changing = attempts.filter(({diff}) => diff?.length)
  const views = changing.map(({title, diff, rolledBack}, index) => {
    const heading = (title || rolledBack) && html`<h3>${title} ${rolledBack && badge('warn', 'rolled back')}</h3>`
    const isRecent = index >= changing.length - 3
    return html`${heading}${diff?.map((file, place) => fileView(file, isRecent && place < MAX_OPEN_FILES))}`
  })
  const rest = unknown
    ? nothing(
        'A run logged no diff: it had no checkpoints, did not end, or was made by cc 0.1.0. The timeline shows its calls.',
      )
    : changing.length === 0 && nothing('No call changed a file that checkpoints cover.')
  return html`${views}${rest}`
}

export function verification(attempts: readonly Titled[]): Html {
  const views = attempts
    .filter(({checks}) => checks.length > 0)
    .map(({title, checks}) => {
      const runs = checks.map(({command, passed, output}, index) => {
        const verdict = passed ? badge('good', 'passed') : badge('bad', 'failed')
        const place = checks.length > 1 && html`<span class="dim">${index + 1} of ${checks.length}</span>`
        return fold(html`${verdict} <code>${command}</code> ${place}`, pre(output), index === checks.length - 1)
      })
      return html`${title && html`<h3>${title}</h3>`}${runs}`
    })
  return views.length > 0 ? html`${views}` : nothing('No run of a --verify command is logged.')
}

/** A call that was denied again and again is shown once. */
export function denials(all: readonly Denial[]): Html {
  const alike = new Map<string, {denial: Denial; count: number}>()
  for (const denial of all) {
    const key = JSON.stringify([denial.tool, subjectOf(denial.input), denial.reason])
    alike.set(key, {denial, count: (alike.get(key)?.count ?? 0) + 1})
  }
  const views = [...alike.values()].map(({denial: {tool, input, reason, suggestions}, count}) => {
    const rules = suggestions.map((rule) => typeof rule === 'string' && html` <code>${rule}</code>`)
    return html`<div class="card"><p><b>${oneLine(tool)}</b> <code>${subjectOf(input)}</code> ${count > 1 && badge('warn', plural(count, 'time'))}</p>
<p>${clip(reason, 2000)}</p><p class="dim">${rules.length > 0 ? html`Would be allowed by:${rules}` : 'No allow rule would lift this.'}</p></div>`
  })
  return views.length > 0 ? html`${views}` : nothing('No call was denied.')
}
