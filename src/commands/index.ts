// The commands that need a front end, which no feature may import. cli/setup.ts registers them.
import {CcError, UsageError} from '../core/errors.js'
import {defineCommand, jsonFlag} from '../engine/commands/index.js'
import {runFlags} from '../features/jobs/index.js'
import {agentFlags} from './agent-flags.js'

const {agent: _named, ...subAgentFlags} = agentFlags

const agent = defineCommand({
  name: 'agent',
  description: 'Talk to the coding agent, or with -p give it one job',
  examples: [
    'cc agent',
    'cc agent -p "fix the failing test" --permission-mode workspace --verify "npm test"',
    'git diff | cc agent -p "review this" --output-format json --max-turns 8',
    'cc agent -p "now add a test" --continue',
  ],
  aliases: ['a'],
  strict: false,
  freeText: true,
  args: {prompt: {description: 'What to do, or a /command; @path attaches a file'}},
  flags: {print: {type: 'boolean', char: 'p', description: 'Run unattended, print the result and exit'}, ...agentFlags},
  runRaw: async (call) => (await import('./start-agent.js')).startAgent(call),
})

const runSubAgent = defineCommand({
  name: 'agents run',
  description: 'Give one job to a sub-agent, unattended',
  examples: [
    'cc agents run explorer "where are sessions stored?"',
    'cc agents run review:security "audit @src/auth.js" --json',
  ],
  strict: false,
  freeText: true,
  args: {
    name: {description: 'The sub-agent', required: true},
    prompt: {description: 'What to do; @path attaches a file'},
  },
  flags: {...subAgentFlags, ...jsonFlag},
  async runRaw(call) {
    const {conversation, channel} = call
    if (!conversation) return (await import('./start-agent.js')).startSubAgent(call)
    const [type, ...words] = call.words
    if (!type || words.length === 0)
      throw new UsageError('Name a sub-agent and a task, as in: /agents run explorer find the parser')
    const {text, failure} = await conversation.delegate({type, prompt: words.join(' ')}, channel)
    if (failure !== undefined) throw new CcError(failure)
    return call.log(text)
  },
})

const resumeSession = defineCommand({
  name: 'session resume',
  description: 'Go on with a session, as "cc agent --resume ID" does',
  examples: ['cc session resume 5e2b', 'cc session resume 5e2b -p "now add a test" --fork-session'],
  slash: false,
  strict: false,
  args: {
    id: {description: 'The session; the start of its id is enough', required: true},
    rest: {description: 'A prompt, and any flags of "cc agent"'},
  },
  runRaw(call) {
    const [id, ...rest] = call.words
    if (!id || id.startsWith('-'))
      throw new UsageError('Name the session first, as in "cc session resume 5e2b". "cc session list" shows the ids.')
    return agent.run({...call, words: ['--resume', id, ...rest]})
  },
})

const acp = defineCommand({
  name: 'acp',
  description: 'Serve the Agent Client Protocol on stdin and stdout, for an editor such as Zed',
  examples: ['cc acp', 'cc acp --provider ollama --permission-mode workspace'],
  freeText: true,
  flags: runFlags,
  run: async (call) => (await import('./start-acp.js')).startAcp(call),
})

const previewStatusLine = defineCommand({
  name: 'statusline preview',
  description: 'Run the statusLine command once, and show its line or why it failed',
  examples: ['cc statusline preview', 'cc statusline preview --trust --json'],
  flags: {
    settings: {type: 'string', description: 'One more settings file, or JSON'},
    trust: {type: 'boolean', description: "Run the project's command even if it is not trusted"},
    ...jsonFlag,
  },
  run: async (call) => (await import('./status-line.js')).previewStatusLine(call),
})

const statusLine = {
  ...previewStatusLine,
  name: 'statusline',
  description: "Try the command behind the REPL's own status line",
  examples: ['cc statusline', 'cc statusline preview --json'],
}

export default [agent, runSubAgent, resumeSession, acp, statusLine, previewStatusLine]
