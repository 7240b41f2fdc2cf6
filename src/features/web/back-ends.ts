import {parse} from 'node-html-parser'
import {CcError} from '../../core/errors.js'
import {isJsonObject, type JsonObject, tryParseJson, valueAt} from '../../core/json.js'
import {oneLine} from '../../core/text.js'

export interface Hit {
  title: string
  url: string
  snippet: string
}

export interface BackEnd {
  /** Undefined when the user must name an instance. */
  origin: string | undefined
  /** The variables that may hold its key; none when it needs no key. */
  keyNames: string[]
  /** With `json`, a POST. */
  request(
    query: string,
    count: number,
    key: string,
  ): {path: string; params?: Record<string, string>; json?: JsonObject; headers?: Record<string, string>}
  read(body: string): {hits: Hit[]; answer?: string}
  /** What to do about an answer with this status, beyond the usual. */
  advice?(status: number): string | undefined
}

const BROWSER = {'user-agent': 'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0'}
const CAPTCHA = 'It wants a captcha solved. Try later, or set webSearch.provider to a back end with a key.'

const bearer = (key: string): Record<string, string> => ({authorization: `Bearer ${key}`})
const textIn = (value: unknown): string => (typeof value === 'string' ? value : '')

/** Reads a JSON answer whose hits are at `list`. Each field is the first of its names that has text. */
function fromJson(list: string, title: string, snippets: string[], clean = (text: string) => text): BackEnd['read'] {
  return (body) => {
    const json = tryParseJson(body)
    if (!isJsonObject(json))
      throw new CcError(`its answer is not JSON (${oneLine(body)}). Check webSearch in the settings.`)
    if (json.code && !['0', '200'].includes(String(json.code)))
      throw new CcError(
        `it reports the error ${json.code}: ${oneLine(textIn(json.message ?? json.msg), 300)}. Check its key and quota.`,
      )
    const found = valueAt(json, list)
    const hits = (Array.isArray(found) ? found : []).filter(isJsonObject).map((hit) => ({
      title: clean(textIn(hit[title])),
      url: textIn(hit.url),
      snippet: clean(snippets.map((name) => textIn(hit[name])).find(Boolean) ?? ''),
    }))
    return {hits, answer: textIn(json.answer)}
  }
}

/** A page with no hits that does not say so itself is a captcha or new markup, and never "no results". */
function scraped(hits: Hit[], body: string, saysNone: RegExp, saysCaptcha: RegExp): {hits: Hit[]} {
  if (hits.length > 0 || saysNone.test(body)) return {hits}
  const changed = 'its page holds no results that cc can read. Set webSearch.provider to another back end.'
  throw new CcError(saysCaptcha.test(body) ? `it refused. ${CAPTCHA}` : changed)
}

function readDuckDuckGo(body: string): {hits: Hit[]} {
  const hits = parse(body)
    .querySelectorAll('a.result__a')
    .filter((link) => !link.closest('.result--ad'))
    .map((link) => {
      const href = link.getAttribute('href') ?? ''
      const url = new URLSearchParams(href.split('?')[1]).get('uddg') ?? href
      return {title: link.text, url, snippet: link.closest('.result')?.querySelector('.result__snippet')?.text ?? ''}
    })
  return scraped(hits, body, /no-results/, /anomaly|captcha/i)
}

function readBaidu(body: string): {hits: Hit[]} {
  const hits = parse(body, {blockTextElements: {script: false, style: false}})
    .querySelectorAll('h3.t a, h3.c-title a')
    .map((link) => {
      const box = link.closest('.c-container')
      // `mu` is the page itself; the link goes through a redirect of Baidu's.
      const url = box?.getAttribute('mu') || link.getAttribute('href') || ''
      return {title: link.text, url, snippet: box?.text.replace(link.text, '') ?? ''}
    })
  return scraped(hits, body, /content_none|class="nors"/, /wappass|安全验证/)
}

/** `auto` takes the first that has a key. */
export const BACK_ENDS: Readonly<Record<string, BackEnd>> = {
  tavily: {
    origin: 'https://api.tavily.com',
    keyNames: ['TAVILY_API_KEY'],
    request: (query, count, key) => ({
      path: '/search',
      json: {query, max_results: count, search_depth: 'basic', include_answer: true},
      headers: bearer(key),
    }),
    read: fromJson('results', 'title', ['content']),
  },
  brave: {
    origin: 'https://api.search.brave.com',
    keyNames: ['BRAVE_API_KEY', 'BRAVE_SEARCH_API_KEY'],
    request: (q, count, key) => ({
      path: '/res/v1/web/search',
      params: {q, count: String(count)},
      headers: {accept: 'application/json', 'x-subscription-token': key},
    }),
    read: fromJson('web.results', 'title', ['description'], (html) => parse(html).text),
  },
  bocha: {
    origin: 'https://api.bochaai.com',
    keyNames: ['BOCHA_API_KEY'],
    request: (query, count, key) => ({
      path: '/v1/web-search',
      json: {query, count, summary: true},
      headers: bearer(key),
    }),
    read: fromJson('data.webPages.value', 'name', ['summary', 'snippet']),
  },
  qianfan: {
    origin: 'https://qianfan.baidubce.com',
    keyNames: ['QIANFAN_API_KEY'],
    request: (content, count, key) => ({
      path: '/v2/ai_search/web_search',
      json: {
        messages: [{role: 'user', content}],
        search_source: 'baidu_search_v2',
        resource_type_filter: [{type: 'web', top_k: count}],
      },
      headers: bearer(key),
    }),
    read: fromJson('references', 'title', ['content']),
  },
  searxng: {
    origin: undefined,
    keyNames: [],
    request: (q) => ({path: '/search', params: {q, format: 'json'}}),
    read: fromJson('results', 'title', ['content']),
    advice: (status) => (status === 403 ? "Add json to search.formats in the instance's settings.yml." : undefined),
  },
  duckduckgo: {
    origin: 'https://html.duckduckgo.com',
    keyNames: [],
    request: (q) => ({path: '/html/', params: {q}, headers: BROWSER}),
    read: readDuckDuckGo,
  },
  baidu: {
    origin: 'https://www.baidu.com',
    keyNames: [],
    request: (wd, count) => ({path: '/s', params: {wd, rn: String(count)}, headers: BROWSER}),
    read: readBaidu,
    advice: (status) => (status < 400 ? CAPTCHA : undefined),
  },
}
