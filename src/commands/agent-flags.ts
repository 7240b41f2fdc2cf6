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
  stdin: {type: 'boolean', ...OUTPUT, description: 'Wait for stdin however long it takes, instead of 3 s'},
  ...jobFlags,
})

/** The flags of `cc agent` and `cc agents run`. */
export const agentFlags = defineFlags({
  ...runFlags,
  ...sessionFlags,
  ...unattendedFlags,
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
