import {randomUUID} from 'node:crypto'

/** GitHub takes 1 MB of outputs and of summary. The result file has everything. */
const MAX_TEXT_LENGTH = 60_000
const MAX_LISTED = 200

const clipped = (text) => (text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH).toWellFormed()}…` : text)
/** Inside `<pre>`, Markdown is not read. */
const block = (text) => `<pre>${clipped(text).replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</pre>`

export function outputsOf(result, file, report) {
  const outputs = {
    result: clipped(result.result),
    subtype: result.subtype,
    'cost-usd': result.total_cost_usd ?? '',
    'changed-files': JSON.stringify(result.changed_files),
    denials: result.permission_denials.length,
    'session-id': result.session_id ?? '',
    'result-file': file,
    'report-file': report?.file ?? '',
    'report-artifact': report?.artifact ?? '',
  }
  const end = randomUUID()
  return Object.entries(outputs)
    .map(([name, value]) => `${name}<<${end}\n${value}\n${end}\n`)
    .join('')
}

function listing(title, lines) {
  const more = lines.length > MAX_LISTED ? [`… and ${lines.length - MAX_LISTED} more`] : []
  return lines.length > 0 ? [`### ${title}`, block([...lines.slice(0, MAX_LISTED), ...more].join('\n'))] : []
}

export function summaryOf(result, fromBase, report) {
  const {is_error, subtype, total_cost_usd: cost, changed_files: changed, permission_denials: denials} = result
  const figures = [
    cost === null ? 'unpriced' : `$${cost.toFixed(4)}`,
    result.num_turns,
    changed?.length ?? 'unknown',
    denials.length,
  ]
  const denialLines = denials.map(({tool_name, reason, suggested_rules}) =>
    [`${tool_name}: ${reason}`, ...suggested_rules.map((rule) => `  would be allowed by ${rule}`)].join('\n'),
  )
  return [
    `## cc ${is_error ? `failed (${subtype})` : 'succeeded'}`,
    block(result.result),
    `| Cost | Turns | Changed files | Denials |\n|--:|--:|--:|--:|\n| ${figures.join(' | ')} |`,
    ...(report ? [`The artifact \`${report.artifact}\` has the diff and every call.`] : []),
    ...listing('Changed files', changed ?? []),
    ...listing('Denials', denialLines),
    ...listing('Taken from the base branch for this run', fromBase),
    '',
  ].join('\n\n')
}
