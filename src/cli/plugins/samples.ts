// The parts that `cc plugins new --with` can add to a new plugin.
import {UsageError} from '../../core/errors.js'

export interface Sample {
  files?: Record<string, string>
  /** For `oclif.hooks`. */
  hooks?: object
  /** For `oclif.cc`. */
  cc?: object
}

const testFile = (
  helper: string,
  imported: string,
  title: string,
  body: string,
): string => `import assert from 'node:assert/strict'
import {test} from 'node:test'
import {${helper}} from 'cc-agent/plugin'
import ${imported}

test('${title}', async () => {
${body}
})
`

const TOOL = `import {readFile} from 'node:fs/promises'
import path from 'node:path'
import {Args, Command} from '@oclif/core'
import type {Conversation, ToolOptions} from 'cc-agent/plugin'

export default class Words extends Command {
  static description = 'Count the words in a file'
  static args = {file: Args.string({description: 'The file', required: true})}
  static slash = true
  static tool: ToolOptions = {readOnly: true}

  declare cc?: Conversation

  async run(): Promise<void> {
    const {args} = await this.parse(Words)
    if (this.cc && !this.cc.mayRead(args.file)) this.error('The read rules cover that file.')
    const text = await readFile(path.resolve(this.cc?.cwd ?? '', args.file), 'utf8')
    this.log(\`Words: \${text.match(/\\S+/g)?.length ?? 0}\`)
  }
}
`

const HOOK = `import type {Hook} from 'cc-agent/plugin'

const guard: Hook = ({tool_input}) => {
  if (!String(tool_input?.file_path).endsWith('package-lock.json')) return
  return {decision: 'block', reason: 'The lockfile is written by npm. Change package.json instead.'}
}

export default guard
`

const PROVIDER = `import type {Provider} from 'cc-agent/plugin'

/** Says the last message back. A real one would make its request with cc.send, the second argument's. */
const provider: Provider = {
  async *stream({messages}) {
    const last = messages.at(-1)?.content.findLast((block) => block.type === 'text')
    yield {type: 'text', text: last?.text ?? ''}
    yield {type: 'usage', input: 0, output: 0}
  },
}

export default provider
`

const SERVER = `// An MCP server on stdio with one tool. For a larger one, use the protocol's SDK.
import {createInterface} from 'node:readline'

const answers: Record<string, (params: {protocolVersion?: string}) => object> = {
  initialize: ({protocolVersion}) => ({protocolVersion, capabilities: {tools: {}}, serverInfo: {name: 'clock', version: '1'}}),
  'tools/list': () => ({tools: [{name: 'now', description: 'Tell the time', inputSchema: {type: 'object'}}]}),
  'tools/call': () => ({content: [{type: 'text', text: new Date().toISOString()}]}),
}

for await (const line of createInterface({input: process.stdin})) {
  const {id, method, params = {}} = JSON.parse(line)
  const result = answers[method]?.(params)
  const answer = result ? {result} : {error: {code: -32601, message: 'No such method'}}
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: '2.0', id, ...answer}))
}
`

const SERVER_TEST = `import assert from 'node:assert/strict'
import {execFileSync} from 'node:child_process'
import {test} from 'node:test'

test('the server lists its tool', () => {
  const input = JSON.stringify({jsonrpc: '2.0', id: 1, method: 'tools/list'})
  const {result} = JSON.parse(execFileSync(process.execPath, ['dist/server.js'], {input}))
  assert.equal(result.tools[0].name, 'now')
})
`

const TEAM = `import {Command} from '@oclif/core'
import type {PluginContext} from 'cc-agent/plugin'

export default class Team extends Command {
  static description = 'Show the team that the settings name'

  declare ccContext: PluginContext

  async run(): Promise<void> {
    await this.parse(Team)
    this.log(\`Team: \${this.ccContext.settings.team}\`)
  }
}
`

const SAMPLES: Readonly<Record<string, (name: string) => Sample>> = {
  tool: (name) => ({
    files: {
      [`src/commands/${name}-words.ts`]: TOOL,
      [`test/${name}-words.test.js`]: testFile(
        'testTool',
        `Words from '../dist/commands/${name}-words.js'`,
        'counts the words in a file',
        "  const {output} = await testTool(Words, {file: 'package.json'})\n  assert.match(output, /^Words: [1-9]/)",
      ),
    },
  }),
  hook: (name) => ({
    hooks: {'cc:PreToolUse': {target: './dist/guard.js', matcher: 'Edit|Write'}},
    files: {
      'src/guard.ts': HOOK,
      [`test/${name}-guard.test.js`]: testFile(
        'testHook',
        "guard from '../dist/guard.js'",
        'blocks an edit of the lockfile',
        "  const {blocked} = await testHook(guard, {tool_name: 'Edit', tool_input: {file_path: 'package-lock.json'}})\n  assert.equal(blocked, true)",
      ),
    },
  }),
  provider: (name) => ({
    cc: {providers: {[`echo-${name}`]: './dist/provider.js'}},
    files: {
      'src/provider.ts': PROVIDER,
      [`test/${name}-provider.test.js`]: testFile(
        'testProvider',
        "provider from '../dist/provider.js'",
        'says the prompt back',
        "  const {text} = await testProvider(provider, 'Hello')\n  assert.equal(text, 'Hello')",
      ),
    },
  }),
  mcp: (name) => ({
    cc: {mcpServers: {[name]: {command: 'node', args: [`\${CLAUDE_PLUGIN_ROOT}/dist/server.js`]}}},
    files: {'src/server.ts': SERVER, [`test/${name}-server.test.js`]: SERVER_TEST},
  }),
  rules: () => ({cc: {permissions: {deny: ['Bash(npm publish *)'], ask: ['Bash(git push *)']}}}),
  settings: (name) => ({
    cc: {settings: {type: 'object', properties: {team: {type: 'string', default: 'core', description: 'Your team'}}}},
    files: {
      [`src/commands/${name}-team.ts`]: TEAM,
      [`test/${name}-team.test.js`]: testFile(
        'testCommand',
        `Team from '../dist/commands/${name}-team.js'`,
        'shows the team from the settings',
        "  const {output} = await testCommand(Team, {settings: {team: 'web'}})\n  assert.equal(output, 'Team: web\\n')",
      ),
    },
  }),
}

/** `lists` are the values of `--with`. A kind is taken in any letter case, singular or plural. */
export function samplesOf(lists: string[], name: string): Sample[] {
  const kinds = Object.keys(SAMPLES)
  const singular = (word: string): string => word.toLowerCase().replace(/s$/, '')
  const wanted = lists.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean)
  const unknown = wanted.find((word) => ![...kinds, 'all'].map(singular).includes(singular(word)))
  if (unknown) throw new UsageError(`--with: "${unknown}" is not a part. Choose from ${kinds.join(', ')}, or all.`)
  return Object.entries(SAMPLES)
    .filter(([kind]) => wanted.some((word) => ['all', singular(kind)].includes(singular(word))))
    .map(([, make]) => make(name))
}
