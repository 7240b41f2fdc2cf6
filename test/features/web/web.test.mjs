// Every request here goes to a loopback server that the test starts.
import http from 'node:http'
import {text} from 'node:stream/consumers'
import zlib from 'node:zlib'
import {expect, onTestFinished} from 'vitest'
import {fetchEffect, isPrivateHost} from '../../../src/features/web/addresses.js'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, failed, ok, play} from '../../support/play.mjs'

const HTML = {'content-type': 'text/html'}
const fetching = (url, more) => call('web_fetch', {url, ...more})
const settings = (values) => ['--settings', JSON.stringify(values)]

/** `answer` gives `[status, headers, body]` for a path. */
async function serve(answer) {
  const requests = []
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url, 'http://server')
    const body = await text(request)
    requests.push({
      path: url.pathname,
      ...Object.fromEntries(url.searchParams),
      ...request.headers,
      ...JSON.parse(body || '{}'),
    })
    const [status, headers, content] = answer(url.pathname) ?? [404, HTML, '<p>Not here</p>']
    response.writeHead(status, headers).end(content?.constructor === Object ? JSON.stringify(content) : content)
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => server.close())
  const {port} = server.address()
  return {requests, port, origin: `http://127.0.0.1:${port}`}
}

test('the address guard knows what is not public, however it is spelt', () => {
  const inner = `localhost a.localhost. 127.1 2130706433 0x7f.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1
    224.0.0.1 [::1] [::] [fe80::1] [fd00::1] [::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::]`
  const outer =
    'example.test localhost.example.test 8.8.8.8 172.32.0.1 [2606:4700::1] [::ffff:8.8.8.8] [64:ff9b::808:808]'
  const privateOf = (hosts) => hosts.split(/\s+/).filter((host) => fetchEffect(`http://${host}/`).isPrivate)
  expect([privateOf(inner), privateOf(outer)]).toEqual([inner.split(/\s+/), []])
  expect(isPrivateHost('fe80::1%eth0')).toBe(true)
})

test('pages come back as Markdown or text, within limits', async ({world, model}) => {
  const pages = {
    '/docs/a': [
      200,
      HTML,
      `<!doctype html><html><head><title>Guide</title><style>p{}</style><script>secret()</script></head><body>
      <h1>Set_up</h1><p>See <a href="b?x=1&amp;y">more</a> <img alt="logo" src="data:image/png;base64,AAAA"></p><pre><b>a</b><br>  b\n</pre>
      <table><thead><tr><th>K</th><th>V</th></tr></thead><tbody><tr><td>1</td><td>a|b</td></tr></tbody></table></body></html>`,
    ],
    '/gbk': [200, {'content-type': 'text/plain; charset=GBK'}, Buffer.from([0xd6, 0xd0])],
    '/packed': [200, {'content-type': 'application/json', 'content-encoding': 'gzip'}, zlib.gzipSync('{"a":1}')],
    '/huge': [200, {'content-type': 'text/plain', 'content-encoding': 'gzip'}, zlib.gzipSync('x'.repeat(2e7))],
    '/deep': [200, HTML, `${'<div>'.repeat(400_000)}bottom`],
    '/pdf': [200, {'content-type': 'application/pdf'}, '%PDF'],
    '/loop': [302, {location: '/loop'}],
  }
  const {origin} = await serve((path) => pages[path])
  const guide = `Title: Guide\n\n# Set_up\n\nSee [more](${origin}/docs/b?x=1&y) logo\n\n\`\`\`\na\n  b\n\`\`\`\n\n| K | V |\n| --- | --- |\n| 1 | a\\|b |`
  await play(
    {world, model},
    [
      [fetching(`${origin}/docs/a`), {text: guide, isError: false}],
      [fetching(`${origin}/gbk`), ok(/^中$/)],
      [fetching(`${origin}/packed`), ok(/^\{"a":1\}$/)],
      [fetching(`${origin}/huge`), ok(/^x{30000}\n\n.*offset 30000/)],
      [fetching(`${origin}/huge`, {offset: 2 ** 21 - 1}), ok(/^x\n\n\(Only the first 2 MiB/)],
      [fetching(`${origin}/deep`), failed(/too complex/)],
      [fetching(`${origin}/pdf`), failed(/application\/pdf/)],
      [fetching(`${origin}/gone`), failed(/404.*Not here/)],
      [fetching(`${origin}/loop`), failed(/more than 10 times/)],
      [fetching(`file://${world.write('a.txt', 'a')}`), failed(/not a web address/)],
    ],
    settings({permissions: {allow: ['WebFetch(domain:127.0.0.1)']}}),
  )
})

test('a private host needs a rule that names it, and each redirect is judged', async ({world, model}) => {
  const other = await serve(() => [200, HTML, 'other'])
  const moves = {'/in': '/page', '/out': other.origin, '/closed': '/private/a', '/file': 'file:///a'}
  const site = await serve((path) => (moves[path] ? [302, {location: moves[path]}] : [200, HTML, 'page']))
  const allow = [
    `WebFetch(domain:localhost:${site.port})`,
    'WebFetch',
    'WebFetch(domain:*)',
    'WebFetch(domain:127.*.*.*)',
  ]
  const origin = `http://localhost:${site.port}`
  await play(
    {world, model},
    [
      [fetching(other.origin), failed(/private address/)],
      [fetching(`${origin}/in`), ok(/^Redirected to .*\/page\n\npage$/)],
      ...['/out', '/closed', '/file'].map((path) => [fetching(origin + path), failed(/redirects to .* not allowed/)]),
    ],
    [...BYPASS, ...settings({permissions: {allow, deny: [`WebFetch(${origin}/private/*)`]}})],
  )
  expect([other.requests, site.requests.filter(({path}) => path.startsWith('/private'))]).toEqual([[], []])
  const {json} = await world.cc(['permissions', 'test', 'WebFetch', other.origin, '--json'])
  expect(json).toMatchObject({decision: 'deny', suggestions: [`WebFetch(domain:127.0.0.1:${other.port})`]})
})

const QUERY = 'a&b 中'
const LINK = 'https://example.test/?a=1&b'
const HIT = {title: 'A <T>', url: LINK, content: 'Text'}
const AUTHORIZED = {authorization: 'Bearer k-123'}
const BACK_ENDS = {
  tavily: [{path: '/search', query: QUERY, max_results: 8, ...AUTHORIZED}, {results: [HIT]}],
  brave: [
    {path: '/res/v1/web/search', q: QUERY, 'x-subscription-token': 'k-123'},
    {web: {results: [{title: 'A &lt;T&gt;', url: LINK, description: '<strong>Text</strong>'}]}},
  ],
  bocha: [
    {path: '/v1/web-search', query: QUERY, ...AUTHORIZED},
    {code: 200, data: {webPages: {value: [{name: 'A <T>', url: LINK, snippet: 'Text'}]}}},
  ],
  qianfan: [
    {path: '/v2/ai_search/web_search', messages: [{role: 'user', content: QUERY}], ...AUTHORIZED},
    {references: [HIT]},
  ],
  searxng: [{path: '/search', q: QUERY, format: 'json'}, {results: [HIT]}],
  duckduckgo: [
    {path: '/html/', q: QUERY},
    `<div class="result result--ad"><a class="result__a" href="https://ad.test">Ad</a></div><div class="result">
     <a class="result__a" href="//duckduckgo.com/l/?uddg=${encodeURIComponent(LINK)}&amp;rut=1">A &lt;T&gt;</a><a class="result__snippet"><b>Text</b></a></div>`,
  ],
  baidu: [
    {path: '/s', wd: QUERY},
    `<div class="c-container" mu="${LINK}"><h3 class="t"><a href="https://link.test">A &lt;T&gt;</a></h3><script>x</script>Text</div>`,
  ],
}

test.for(Object.keys(BACK_ENDS))('web_search speaks to %s', async (provider, {world, model}) => {
  const [request, answer] = BACK_ENDS[provider]
  const {origin, requests} = await serve(() => [200, {}, answer])
  // A key alone makes `auto` choose its back end.
  const isKeyed = !['searxng', 'duckduckgo', 'baidu'].includes(provider)
  const webSearch =
    provider === 'searxng'
      ? {provider, instanceUrl: `${origin}/`}
      : {baseUrl: origin, provider: provider === 'baidu' ? 'Baidu' : 'auto'}
  const env = isKeyed ? {[`${provider.toUpperCase()}_API_KEY`]: 'k-123'} : {}
  const step = [call('web_search', {query: QUERY}), {text: `1. A <T>\n${LINK}\nText`, isError: false}]
  await play({world, model}, [step], settings({webSearch, permissions: {allow: ['WebSearch']}}), {env})
  expect(requests).toMatchObject([request])
})

test('a search that fails says why, and is never taken for one that found nothing', async ({world, model}) => {
  let answer
  const {origin, requests} = await serve(() => answer)
  const cases = [
    [
      {provider: 'tavily', apiKey: 'k-123'},
      [401, {}, 'bad key k-123'],
      failed(/401\. Check its key\. bad key \[key\]/),
    ],
    [{provider: 'qianfan', apiKey: 'k-123'}, [200, {}, {code: 17, message: 'No quota'}], failed(/17: No quota/)],
    [{provider: 'baidu'}, [302, {location: '/wappass'}], failed(/captcha/)],
    [{}, [202, {}, '<div class="anomaly-modal">'], failed(/captcha/)],
    [{}, [200, {}, '<p>New markup</p>'], failed(/no results that cc can read/)],
    [{braveApiKey: 'k-123'}, [200, {}, {}], ok(/^brave found nothing/)],
    [{provider: 'bocha'}, undefined, failed(/Set BOCHA_API_KEY/)],
    [{provider: 'bing'}, undefined, failed(/not a search back end/)],
  ]
  for (const [webSearch, given, expected] of cases) {
    answer = given
    const flags = [...BYPASS, ...settings({webSearch: {...webSearch, baseUrl: origin}})]
    await play({world, model}, [[call('web_search', {query: 'a'}), expected]], flags)
  }
  await play(
    {world, model},
    [[call('web_search', {query: 'a'}), failed(/needs approval/)]],
    settings({webSearch: {baseUrl: origin}}),
  )
  expect(requests).toHaveLength(6)
})
