import type {LookupAddress} from 'node:dns'
import dns from 'node:dns/promises'
import {CcError} from '../../core/errors.js'
import {oneLine, plural} from '../../core/text.js'
import type {ToolContext, ToolOutput} from '../../core/tool.js'
import {type HttpOptions, type HttpResponse, httpRequest, MAX_REDIRECTS, proxyFor} from '../../platform/http.js'
import {fetchEffect, isPrivateHost} from './addresses.js'
import {MAX_BODY_BYTES, textOfBody, withinTime} from './transfer.js'

export const FETCH_TIMEOUT_MS = 30_000
export const PAGE_LENGTH = 30_000

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|x-yaml|toml|javascript|x-sh|x-ndjson)$|^$/

/** Looks a host up once and vets the answer. The request is held to it, so a second answer cannot differ. */
async function vettedLookup(url: URL, context: ToolContext): Promise<HttpOptions['lookup']> {
  const isProxied = proxyFor(url) !== undefined
  const found = await dns
    .lookup(url.hostname.replace(/^\[|\]$/g, ''), {all: true})
    .catch((error: unknown): LookupAddress[] => {
      // Behind a proxy, this machine may know no outside name.
      if (isProxied) return []
      throw error
    })
  const inner = found.find(({address}) => isPrivateHost(address))
  if (inner && !(await context.allows({kind: 'fetch', url: url.href, isPrivate: true})))
    throw new CcError(
      `${url.hostname} leads to the private address ${inner.address}, so it was not fetched. The user can allow it with the rule WebFetch(domain:${url.host}).`,
    )
  const [first] = found
  if (isProxied || !first) return undefined
  return (_host, {all}, done) => (all ? done(null, found) : done(null, first.address, first.family))
}

async function follow(start: URL, version: string, context: ToolContext): Promise<[URL, HttpResponse]> {
  const headers = {'user-agent': `cc-agent/${version}`, accept: 'text/markdown, text/html;q=0.9, */*;q=0.8'}
  let url = start
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await httpRequest(url, {headers, signal: context.signal, lookup: await vettedLookup(url, context)})
    const location = [301, 302, 303, 307, 308].includes(response.status) ? response.headers.get('location') : null
    if (location === null) return [url, response]
    response.body.destroy()
    url = new URL(location, url)
    if (!(await context.allows(fetchEffect(url.href), {approved: url.host === start.host})))
      throw new CcError(
        `The page redirects to ${oneLine(url.href, 2000)}, which this call is not allowed to fetch. Fetch that URL in a call of its own if you need it.`,
      )
  }
  throw new CcError(`${start.href} redirects more than ${MAX_REDIRECTS} times. Use another source.`)
}

async function readPage(url: URL, response: HttpResponse): Promise<string> {
  const type = (response.headers.get('content-type') ?? '').split(';', 1)[0]?.trim().toLowerCase() ?? ''
  if (!TEXT_TYPE.test(type)) {
    response.body.destroy()
    throw new CcError(
      `${url.href} answered ${response.status} with ${type}, and only text can be fetched. Use another source.`,
    )
  }
  const {text, isCut} = await textOfBody(response)
  const page = type.includes('html') ? (await import('./markdown.js')).markdownOf(text, url) : text
  if (!response.ok) throw new CcError(`${url.href} answered ${response.status}. Check the URL. ${oneLine(page, 500)}`)
  return isCut ? `${page}\n\n(Only the first ${MAX_BODY_BYTES / 2 ** 20} MiB were downloaded.)` : page
}

export async function fetchPage(
  {url: asked, offset = 0}: {url: string; offset?: number},
  version: string,
  context: ToolContext,
): Promise<ToolOutput> {
  const start = new URL(asked)
  return withinTime(start.href, FETCH_TIMEOUT_MS, context.signal, async (signal) => {
    const [url, response] = await follow(start, version, {...context, signal})
    const page = await readPage(url, response)
    const end = offset + PAGE_LENGTH
    const nothing =
      page === ''
        ? '(The page has no text. It may need JavaScript.)'
        : `(The page has only ${plural(page.length, 'character')}.)`
    const parts = [
      url.href !== start.href && `Redirected to ${url.href}`,
      // Cutting may split a character, and half of one is not valid in a request.
      Buffer.from(page.slice(offset, end)).toString() || nothing,
      end < page.length && `(${plural(page.length - end, 'more character')}. Go on with offset ${end}.)`,
    ]
    return {text: parts.filter(Boolean).join('\n\n'), hookResponse: {url: url.href, code: response.status}}
  })
}
