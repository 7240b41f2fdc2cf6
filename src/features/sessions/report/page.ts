import {formatDuration} from '../../../core/duration.js'
import type {Entry} from '../../../core/entries.js'
import type {RunRecord} from '../../../core/run-record.js'
import {formatCount, oneLine} from '../../../core/text.js'
import {formatCost, type Pricer} from '../../../core/usage.js'
import {costOf, summarize} from '../catalog.js'
import {NO_OUTCOME, runOf} from '../runs.js'
import {charts} from './charts.js'
import {attemptsOf, changes, denials, verification} from './evidence.js'
import {badge, fold, Html, html, pre} from './html.js'
import {STYLE} from './style.js'
import {roomForEach, timelineView, utcTime} from './timeline.js'
import {timelineOf} from './turns.js'

/** Holds even if some text were to get past the escaping. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"

export interface ReportSource {
  id: string
  entries: readonly Entry[]
  subAgentLogs: readonly Entry[][]
  /** The last run, if the log does not have it, as when it failed before its first request. */
  unlogged?: RunRecord
}

function verdictOf(run: RunRecord | undefined): {tone: 'good' | 'bad' | 'warn'; word: string} {
  if (!run) return {tone: 'warn', word: 'Outcome unknown'}
  return run.subtype === 'success' ? {tone: 'good', word: 'Succeeded'} : {tone: 'bad', word: 'Failed'}
}

const factList = (facts: Record<string, string | undefined>): Html =>
  html`<dl>${Object.entries(facts).map(([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`

/** One page about a session, which needs no other file, no network and no script. */
export async function reportPage({id, entries, subAgentLogs, unlogged}: ReportSource, price: Pricer): Promise<string> {
  const summary = summarize(id, entries)
  const run = unlogged ?? summary.run
  const runs = entries.flatMap((entry) => runOf(entry) ?? [])
  const attempts = attemptsOf(runs)
  const denied = entries.flatMap((entry) => (entry.type === 'denial' ? entry.denial : []))
  const timeline = await timelineOf(entries, price)
  const subAgents = await Promise.all(subAgentLogs.map((log) => timelineOf(log, price)))
  const room = roomForEach([timeline, ...subAgents])
  const cost = await costOf(summary, price)
  const {tone, word} = verdictOf(run)
  const title = oneLine(summary.name ?? summary.title, 200)
  const facts = factList({
    Cost: formatCost(cost),
    Turns: formatCount(timeline.turns.length),
    Runs: runs.length > 1 ? formatCount(runs.length) : undefined,
    [runs.length > 1 ? 'Last run' : 'Duration']: run && formatDuration(run.durationMs),
    Denials: formatCount(denied.length),
    Model: [...new Set(summary.paid.map(({model}) => model))].join(', '),
    Branch: summary.branch,
    'Started (UTC)': entries[0] && utcTime(entries[0].time),
  })
  const delegated = subAgents.map((each) => {
    const task = [...(each.turns[0]?.before ?? []), ...each.after].find(({kind}) => kind === 'prompt')
    return fold(oneLine(task?.text ?? '(no task)', 160), timelineView(each, room, false))
  })
  const sections: [anchor: string, heading: string, body: Html][] = [
    ['changes', 'Changes', changes(attempts)],
    ['verification', 'Verification', verification(attempts)],
    ['denials', 'Denials', denials(denied)],
    [
      'timeline',
      'Timeline',
      html`${timelineView(timeline, room, true)}${delegated.length > 0 && html`<h3>Sub-agents</h3>${delegated}`}`,
    ],
    ['cost', 'Cost and context', charts(timeline.turns)],
  ]
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${word}: ${title}</title><style>${new Html(STYLE)}</style></head><body>
<header class="${tone}"><h1>${word} ${run && tone === 'bad' && badge(tone, run.subtype)}</h1>
<p><b>${title}</b></p>
${run ? run.result && pre(run.result) : html`<p>${NO_OUTCOME}</p>`}
${run?.notes.length ? html`<ul>${run.notes.map((note) => html`<li>${note}</li>`)}</ul>` : ''}${facts}</header>
<nav>${sections.map(([anchor, heading]) => html`<a href="#${anchor}">${heading}</a>`)}</nav>
<main>${sections.map(([anchor, heading, body]) => html`<section id="${anchor}"><h2>${heading}</h2>\n${body}</section>\n`)}</main>
<footer>${id && `Session ${id}`}${summary.cwd && ` in ${summary.cwd}`}</footer>
</body></html>
`.source
}
