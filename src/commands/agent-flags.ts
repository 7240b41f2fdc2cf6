import {defineFlags, type Values} from '../engine/commands/index.js'
import {jobFlags, runFlags, sessionFlags} from '../features/jobs/index.js'
import {setupFlag} from '../features/worktrees/index.js'
import {OUTPUT_FORMATS} from '../frontends/headless/output.js'

const OUTPUT = {helpGroup: 'input and output'}

export const unattendedFlags = defineFlags({
  'output-format': {
    type: 'string',
    ...OUTPUT,
    helpValue: OUTPUT_FORMATS.join('|'),
    description: 'What stdout holds (default: text)',
  },
  'input-format': {
    type: 'string',
    ...OUTPUT,
    helpValue: 'text|stream-json',
    description: 'stream-json reads a conversation from stdin',
  },
  'include-partial-messages': {
    type: 'boolean',
    ...OUTPUT,
    description: 'With stream-json, add a line for each piece of a reply',
  },
  'replay-user-messages': {type: 'boolean', ...OUTPUT, description: 'With stream-json input, print each message again'},
  'permission-prompt-tool': {
    type: 'string',
    ...OUTPUT,
    helpValue: 'stdio',
    description: 'With stream-json input, put approvals to the program on stdin',
  },
  stdin: {type: 'boolean', ...OUTPUT, description: 'Wait for stdin however long it takes, instead of 3 s'},
  ...jobFlags,
  report: {
    type: 'string',
    helpGroup: 'result',
    helpValue: 'FILE',
    description: 'Write one HTML page with the outcome, diff, checks, calls and cost',
  },
})

const HIDDEN = {hidden: true}

/** Taken so that Claude Code's scripts and its SDK run. docs/moving-from-claude-code.md explains them. */
const claudeFlags = defineFlags({
  'agent-sdk': {type: 'boolean', ...HIDDEN},
  'allow-dangerously-skip-permissions': {type: 'boolean', ...HIDDEN},
  'permission-prompts': {type: 'string', ...HIDDEN, options: ['host', 'none']},
  'exclude-dynamic-system-prompt-sections': {type: 'boolean', ...HIDDEN},
  'forward-subagent-text': {type: 'boolean', ...HIDDEN},
  'no-chrome': {type: 'boolean', ...HIDDEN},
  thinking: {type: 'string', ...HIDDEN, options: ['adaptive', 'enabled', 'disabled']},
  'max-thinking-tokens': {type: 'integer', ...HIDDEN, min: 0},
})

const TOOL = String.raw`(Bash|Read|Write|Edit|Glob|Grep|LS|Task|Agent|Skill|Notebook(Edit|Read)|MultiEdit|Web(Fetch|Search)|TodoWrite|mcp__[\w*-]+|[a-z]+(_[a-z]+)+)`
const TOOL_LIST = new RegExp(String.raw`^${TOOL}(\([^()]*\))?([, ]+${TOOL}(\([^()]*\))?)*$`)

/** Claude Code takes these lists as several words. Since the prompt may follow, a further word must look the part. */
const listFlags = defineFlags({
  'allowed-tools': {...runFlags['allowed-tools'], moreValues: TOOL_LIST},
  'disallowed-tools': {...runFlags['disallowed-tools'], moreValues: TOOL_LIST},
  tools: {...runFlags.tools, moreValues: TOOL_LIST},
  'add-dir': {...runFlags['add-dir'], moreValues: /^(\.\.?|~|\/[^\s/]+)\/\S*$/},
  'mcp-config': {...runFlags['mcp-config'], moreValues: /^\S+\.json$|^\{\s*"mcpServers"/},
})

/** The flags of `cc agent` and `cc agents run`. */
export const agentFlags = defineFlags({
  ...runFlags,
  ...listFlags,
  ...sessionFlags,
  ...unattendedFlags,
  ...claudeFlags,
  image: {
    type: 'string',
    ...OUTPUT,
    multiple: true,
    helpValue: 'FILE',
    description: 'Attach an image to the prompt',
  },
  verbose: {type: 'boolean', ...OUTPUT, description: 'Show tool output, and the tokens of each request'},
  worktree: {
    type: 'boolean',
    helpGroup: 'result',
    description: 'Work in a fresh git worktree and branch, removed if nothing changes',
  },
  setup: {...setupFlag.setup, helpGroup: 'result', dependsOn: ['worktree']},
})

export type AgentFlags = Values<typeof agentFlags>
