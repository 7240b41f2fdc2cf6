import type {Project} from '../../config/project.js'
import {CcError, messageOf} from '../../core/errors.js'
import {oneLine} from '../../core/text.js'
import type {ToolOutput} from '../../core/tool.js'
import {httpRequest} from '../../platform/http.js'
import type {BackEnd} from './back-ends.js'
import {chooseSearch, type SearchChoice} from './search-settings.js'
import {textOfBody, withinTime} from './transfer.js'

export const SEARCH_TIMEOUT_MS = 15_000
const SNIPPET_LENGTH = 500

function adviceFor(status: number, {backEnd, key}: SearchChoice): string {
  return backEnd.advice?.(status) ?? (key && [401, 403].includes(status) ? 'Check its key.' : 'Try again later.')
}

/** No redirect is followed, so the key reaches no other server. */
async function ask(query: string, choice: SearchChoice, signal: AbortSignal): Promise<ReturnType<BackEnd['read']>> {
  const {name, backEnd, origin, key, count} = choice
  const {path, params, json, headers} = backEnd.request(query, count, key)
  const url = new URL(origin + path)
  url.search = new URLSearchParams(params).toString()
  const post = json && {
    method: 'POST',
    body: JSON.stringify(json),
    headers: {...headers, 'content-type': 'application/json'},
  }
  const response = await httpRequest(url, {headers, signal, ...post})
  const {text} = await textOfBody(response)
  // An error page may quote the key that it was sent.
  const body = key ? text.replaceAll(key, '[key]') : text
  try {
    if (response.ok) return backEnd.read(body)
    throw new CcError(`it answered ${response.status}. ${adviceFor(response.status, choice)} ${oneLine(body, 200)}`)
  } catch (error) {
    throw new CcError(`The search through ${name} failed: ${messageOf(error).trim()}`)
  }
}

export async function searchWeb(query: string, project: Project, outer: AbortSignal): Promise<ToolOutput> {
  if (query.trim() === '') throw new CcError('The query is empty. Say what to search for.')
  const choice = chooseSearch(project)
  const {hits, answer} = await withinTime(`The results of ${choice.name}`, SEARCH_TIMEOUT_MS, outer, (signal) =>
    ask(query, choice, signal),
  )
  const results = hits.filter(({url}) => /^https?:\/\//i.test(url)).slice(0, choice.count)
  const entries = results.map(({title, url, snippet}, index) =>
    [`${index + 1}. ${oneLine(title, 200)}`, oneLine(url, 2000), oneLine(snippet, SNIPPET_LENGTH)]
      .filter(Boolean)
      .join('\n'),
  )
  const text = [...(answer ? [`Answer: ${oneLine(answer, 2000)}`] : []), ...entries].join('\n\n')
  return {text: text || `${choice.name} found nothing. Try other words.`, hookResponse: {query, results}}
}
