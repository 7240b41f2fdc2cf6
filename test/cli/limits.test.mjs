// The rows of docs/limits.md that no test of their own area reaches.
import fs from 'node:fs'
import path from 'node:path'
import {expect, vi} from 'vitest'
import {compactInSteps} from '../../src/engine/context/compact.ts'
import {countFiles} from '../../src/features/memory/census/layout.ts'
import {History} from '../../src/frontends/repl/editor/history.ts'
import {PathIndex} from '../../src/frontends/repl/editor/path-index.ts'
import {diffView} from '../../src/frontends/repl/view/diff.ts'
import {judgeIn} from '../engine/permissions/support.mjs'
import {protect} from '../features/mcp/support/authority.mjs'
import {listen} from '../features/mcp/support/servers.mjs'
import {call, test} from '../support/fixtures.mjs'
import {openRepl} from '../support/terminal.mjs'
import {local, register, writePlugin} from './plugins/support.mjs'

const MIB = 2 ** 20
const x = (length) => 'x'.repeat(length)
const times = (count, make) => Array.from({length: count}, (_, n) => make(n + 1))
const settings = (values) => ['--settings', JSON.stringify(values)]
const prompt = (world, text, replies = []) => ['agent', '-p', text, ...world.fake(replies)]
const silentServer = async () => (await listen(() => {})).origin

function sparse(world, name, bytes) {
  fs.truncateSync(world.write(name, ''), bytes)
  return world.path(name)
}

/** Makes a wait of exactly this length end early, which also proves its length. */
function hasten(world, ms) {
  const code = `for (const [owner, name, at] of [[globalThis, 'setTimeout', 1], [AbortSignal, 'timeout', 0]]) {
    const real = owner[name]
    owner[name] = (...args) => real.apply(owner, args[at] === ${ms} ? args.with(at, 100) : args)
  }`
  world.env.NODE_OPTIONS = `--require ${world.write('~/hasten.cjs', code)}`
}

function using(world, name, input, webSearch) {
  const flags = settings({webSearch, permissions: {allow: ['WebSearch', 'WebFetch(domain:127.0.0.1)']}})
  return [...prompt(world, 'Go.', [call(name, input), {text: 'Done.'}]), ...flags, '--output-format', 'stream-json']
}

/** Each row is an exit code, what is said, and a function that sets the scene and gives the command's arguments. */
const ROWS = {
  'a settings file': [
    2,
    /limit of 5242880 bytes/,
    (w) => ['permissions', 'list', '--settings', sparse(w, 's', 5 * MIB + 1)],
  ],
  'nesting in JSON': [
    2,
    /over 100 levels/,
    () => ['permissions', 'list', '--settings', `${'{"a":'.repeat(101)}1${'}'.repeat(101)}`],
  ],
  'a duration': [2, /from 1ms to 24d/, (w) => [...prompt(w, 'Go.'), '--timeout', '25d']],
  'files in a prompt': [
    2,
    /51 files, over the limit of 50/,
    (w) => prompt(w, times(51, (n) => `@${w.write(`${n}.txt`, 'a')}`).join(' ')),
  ],
  'a script of replies': [
    2,
    /limit of 67108864 bytes/,
    (w) => ['agent', '-p', 'Go.', '--fake', sparse(w, 's', 64 * MIB + 1)],
  ],
  'a rule': [2, /over 10000 characters/, () => ['permissions', 'add', 'deny', `Bash(${x(10_000)})`]],
  'a goal': [2, /2000 characters, not 2001/, () => ['goal', 'set', x(2001)]],
  'a search of sessions': [2, /over 1000 characters/, () => ['session', 'search', x(1001)]],
  'tasks in a batch': [
    2,
    /over 10000 tasks/,
    (w) => ['batch', w.write('t.jsonl', times(10_001, (n) => `{"prompt":"${n}"}`).join('\n'))],
  ],
  'tasks at a time': [2, /64 but received: 65/, () => ['batch', 't.jsonl', '--jobs', '65']],
  'steps in a plan': [
    1,
    /may have 50 steps/,
    async (w) => {
      await w.cc(prompt(w, '/plan it', [{text: times(51, (n) => `${n}. [low] a (after: none)`).join('\n')}]))
      return [...prompt(w, '/plan approve'), '--continue']
    },
  ],
  'rounds of /auto': [
    1,
    /20 rounds.*\/auto resume/,
    (w) =>
      prompt(
        w,
        '/auto go',
        times(20, (n) => [call('write_file', {file_path: `${n}`, content: ''}), {text: 'More.'}]).flat(),
      ),
  ],
  "a loop's output": [
    0,
    /"last_output":"x{65536,131072}"/,
    () => ['loop', '-n', '1', '--json', '--', 'node', '-e', 'process.stdout.write("x".repeat(3e5))'],
  ],
  'a macro, and its folders': [
    0,
    /(?=.*big\.md.*limit of 1048576)(?=.*over 10 folders deep)/s,
    (w) => {
      sparse(w, '.claude/commands/big.md', MIB + 1)
      w.write(`.claude/commands/${'a/'.repeat(11)}deep.md`, 'Go.')
      return ['slash', 'list']
    },
  ],
  'shell lines in a macro': [
    2,
    /over 50 shell lines, so none was run/,
    (w) => {
      w.write('.claude/commands/many.md', '!`ls`\n'.repeat(51))
      return prompt(w, '/many')
    },
  ],
  'folders of rules': [
    0,
    /^(?!.*six\.md).*five\.md/s,
    (w) => {
      w.write(`.claude/rules/${'a/'.repeat(5)}five.md`, 'Five.')
      w.write(`.claude/rules/${'a/'.repeat(6)}six.md`, 'Six.')
      return ['memory', 'files']
    },
  ],
  "a plugin's output": [
    0,
    /x\n\[Cut at 1,000,000 characters/,
    async (w) => {
      register(w, await writePlugin(w, 'loud', {loud: local('this.log("x".repeat(1000001))')}))
      return prompt(w, '/loud')
    },
  ],
  "a plugin's import": [
    0,
    /stuck.*10/,
    async (w) => {
      register(
        w,
        await writePlugin(w, 'stuck', {a: local('')}, {esm: true, manifest: false, top: 'await new Promise(() => {})'}),
      )
      hasten(w, 10_000)
      return ['slash', 'list']
    },
  ],
  'the diff of a review': [
    0,
    /long: it has a line too long/,
    (w) => {
      w.write('long', '')
      w.initGit()
      w.write('long', x(100_001))
      return prompt(w, '/review')
    },
  ],
  'files in a diff': [
    0,
    /not shown:\n.*1001.*\n.*1201/,
    (w) => {
      w.initGit()
      times(201, (n) => w.write(`${1000 + n}`, 'a'))
      sparse(w, '1001', 16 * MIB + 1)
      return ['diff']
    },
  ],
  'comments of a pull request': [
    2,
    /too long to send/,
    (w) => {
      const reply = '{url: "https://github.com/o/r/pull/7", id: 1, body: "x".repeat(140000)}'
      w.env.PATH = `${path.dirname(w.write('~/bin/gh', `#!/usr/bin/env node\nconsole.log(JSON.stringify(${reply}))`, {mode: 0o755}))}:${w.env.PATH}`
      return ['pr-comments', '7']
    },
  ],
  "a fetch's time": [
    0,
    /30 ?s/,
    async (w) => {
      hasten(w, 30_000)
      return using(w, 'web_fetch', {url: await silentServer()})
    },
  ],
  "a search's time": [
    0,
    /15 ?s/,
    async (w) => {
      hasten(w, 15_000)
      return using(w, 'web_search', {query: 'a'}, {instanceUrl: await silentServer()})
    },
  ],
  "a search's results": [
    0,
    /20\. T\\n\S+\\nx{499}…"/,
    async (w) => {
      const results = times(21, (n) => ({title: 'T', url: `https://example.test/${n}`, content: x(501)}))
      const {origin} = await listen((_, response) => response.end(JSON.stringify({results})))
      return using(w, 'web_search', {query: 'a'}, {instanceUrl: origin, maxResults: 21})
    },
  ],
  "the status line's time": [
    1,
    /5 ?s/,
    (w) => {
      hasten(w, 5000)
      return ['statusline', 'preview', ...settings({statusLine: {command: 'sleep 600'}})]
    },
  ],
  "the status line's output": [
    0,
    /"line": "x{8192}"/,
    () => ['statusline', 'preview', '--json', ...settings({statusLine: {command: `echo ${x(9000)}`}})],
  ],
  "the provider's answer to doctor": [
    1,
    /5 ?s/,
    async (w) => {
      hasten(w, 5000)
      w.env.OLLAMA_HOST = await silentServer()
      return ['doctor']
    },
  ],
  'a reply': [
    1,
    /limit of 268435456 bytes/,
    async (w) => {
      const padding = Buffer.from(`${' '.repeat(MIB - 1)}\n`)
      const {origin} = await listen(({url}, response) => {
        if (url === '/api/chat') times(257, () => response.write(padding))
        response.end('{}')
      })
      w.env.OLLAMA_HOST = origin
      return ['agent', '-p', 'Go.']
    },
  ],
  'a request of a login': [
    1,
    /timeout|30 ?s/,
    async (w) => {
      hasten(w, 30_000)
      return ['mcp', 'login', await silentServer(), '--no-open']
    },
  ],
  "a login's wait for the browser": [
    1,
    /within 5 minutes/,
    async (w) => {
      hasten(w, 300_000)
      return ['mcp', 'login', (await protect({url: 'http://127.0.0.1:1/mcp'})).url, '--no-open']
    },
  ],
  'a token count': [
    0,
    /damaged/,
    async (w) => {
      await w.cc(prompt(w, 'Go.', [{text: 'Done.'}]))
      const [log] = fs.readdirSync(`${w.ccHome}/sessions`, {recursive: true}).filter((name) => name.endsWith('.jsonl'))
      const file = `~/.cc/sessions/${log}`
      w.write(file, w.read(file).replace(/"input":\d+/, `"input":${2 ** 32}`))
      return ['cost']
    },
  ],
  "a file in a checkpoint's diff": [
    0,
    /^(?!.*xxx).*large/s,
    async (w) => {
      w.write('large', 'a')
      await w.cc(['checkpoint', 'create'])
      w.write('large', x(MIB + 1))
      return ['checkpoint', 'show', '1', '--diff']
    },
  ],
}

test.for(Object.keys(ROWS))('past the limit of %s', async (name, {world}) => {
  const [expected, said, prepare] = ROWS[name]
  const {code, stdout, stderr} = await world.cc(await prepare(world))
  const output = stdout + stderr
  expect([code, said.test(output)], output.replace(/x{80,}/g, 'x…').slice(-1500)).toEqual([expected, true])
})

test('what is too large to judge asks, even in the bypass mode', async ({world}) => {
  const judge = judgeIn(world, {mode: 'autopilot'})
  const asks = (reason) => ({decision: 'ask', reason: expect.stringContaining(reason)})
  expect(await judge(`echo ${x(1_000_000)}`)).toMatchObject(asks('over 1000000 characters'))
  expect(await judge('ls;'.repeat(2001))).toMatchObject(asks('over 2000 parts'))
  expect(await judge(`${'echo $('.repeat(33)}ls${')'.repeat(33)}`)).toMatchObject(asks('over 32 levels'))
  const entry = {name: 'a', isSymbolicLink: () => false, isDirectory: () => false}
  const listing = vi.spyOn(fs, 'readdirSync').mockReturnValue(Array(100_001).fill(entry))
  const verdict = await judge('grep -r a .')
  listing.mockRestore()
  expect(verdict).toMatchObject(asks('over 100000 entries'))
  const suggested = async (length) => (await judgeIn(world)(`make ${x(length - 5)}`)).suggestions?.length ?? 0
  expect([await suggested(300), await suggested(301)]).toEqual([1, 0])
})

test('the history, a shown diff and a list of changed files are bounded', ({world}) => {
  const open = () => new History(world.ccHome, world.dir, expect.unreachable)
  const history = open()
  for (const text of [...times(21, (n) => `${n} ${x(100_000)}`), x(131_073)]) history.add(text)
  expect(open().entries.map((text) => Number.parseInt(text, 10))).toEqual(times(10, (n) => n + 11))

  const look = {theme: {good: String, bad: String, dim: String}, width: 3000}
  const {rows} = diffView({after: `${x(2001)}\n`.repeat(41)}, look, 40)
  expect([rows[0], rows[40]]).toEqual([expect.stringMatching(/… 1 more character\b/), '  … 1 more line'])

  const messages = [{role: 'user', content: [{type: 'text', text: 'Go.'}]}]
  expect(JSON.stringify(compactInSteps({messages, todos: [], changedFiles: times(201, String)}).messages)).toContain(
    'and 1 more',
  )
})

test('cc init stops counting, and @ goes on folder by folder when its listing is cut', async ({world}) => {
  const entry = (name, isFolder) => ({name, isDirectory: () => isFolder})
  world.write('later/a.py', '')
  const listing = vi.spyOn(fs, 'readdirSync')
  listing.mockReturnValueOnce([...times(20_000, (n) => entry(`${n}.js`, false)), entry('later', true)])
  const {languages} = await countFiles(world.dir, world.env).finally(() => listing.mockRestore())
  expect(languages).toEqual([{name: 'JavaScript', files: 20_000}])

  const endless = `#!/usr/bin/env node
    process.stdout.write('early.js\\0'.repeat(5e5) + 'later/a.py\\0')
    setInterval(() => {}, 1000)`
  vi.doMock('@vscode/ripgrep', () => ({rgPath: world.write('~/rg', endless, {mode: 0o755})}))
  const index = new PathIndex({workspace: {cwd: world.dir}, env: world.env, host: {places: world}})
  expect([await index.matching('apy'), await index.matching('later/a')]).toEqual([[], ['later/a.py']])
})

test("a plugin's completer that never answers holds nothing up", async ({world}) => {
  const complete = "static complete = ([word]) => word === 'a' ? new Promise(() => {}) : [{value: 'about'}]"
  register(world, await writePlugin(world, 'kit', {pick: `${complete}\n${local('', '{complete: true}')}`}))
  hasten(world, 3000)
  const terminal = await openRepl(world, world.fake([]))
  terminal.type('/pick a')
  await terminal.waitFor('/pick a')
  terminal.type('b')
  await terminal.waitFor('about')
})
