import {UsageError} from '../core/errors.js'
import {ParseError} from '../engine/commands/index.js'

const LOCAL_ONLY = 'cc has no cloud or Claude account. Leave it out, and run cc where the repository is'
const DEBUGGING = 'Use --verbose, or set CC_DEBUG=1'
const BACKGROUND = 'Use "cc agent -p … &", "cc batch" or tmux'
const BROWSER = 'Add a browser as an MCP server with "cc mcp add"'
const BY_FLAG = 'Leave the SDK\'s delivery options at "argv"'

/** The flags of Claude Code that we do not take, each with what to use instead. */
const INSTEAD: Readonly<Record<string, string>> = {
  '--allow-account-switch': 'Any key can resume any session, so leave it out',
  '--autocompact': 'Use the setting autoCompact',
  '--await-initialize': BY_FLAG,
  '--ax-screen-reader': 'Set TERM=dumb for plain lines',
  '--background': BACKGROUND,
  '--betas': 'cc sends the beta headers that a model needs by itself, so leave it out',
  '--bg': BACKGROUND,
  '--brief': 'Use --output-style, or --append-system-prompt',
  '--channels': LOCAL_ONLY,
  '--chrome': BROWSER,
  '--cloud': LOCAL_ONLY,
  '--debug': DEBUGGING,
  '--debug-file': `${DEBUGGING}, and send stderr to the file`,
  '--desktop': 'Use "cc acp" with an editor',
  '--disable-slash-commands': 'Use --safe-mode, with --disallowed-tools Skill',
  '--environment': LOCAL_ONLY,
  '--file': 'Download the file first, and name it in the prompt as @path',
  '--from-pr': 'Find the session with "cc session list", and pass --resume ID',
  '--include-hook-events': 'Try a hook with "cc hook test"; its failures are printed on stderr',
  '--initialize-fields': BY_FLAG,
  '--managed-settings': 'Put the policy in a file, and name that in CC_MANAGED_SETTINGS',
  '--name': 'Give the session an id of your own with --session-id',
  '--plugin-url': 'Use "cc plugins install URL"',
  '--project-config-root': "Pass that project's file with --settings",
  '--prompt-suggestions': 'cc suggests no prompts, so leave it out',
  '--remote-control': LOCAL_ONLY,
  '--remote-control-session-name-prefix': LOCAL_ONLY,
  '--restricted': 'Use --tools Read,Glob,Grep,Edit,Write with --setting-sources ""',
  '--resume-session-at': 'Send "/rewind N" to the resumed session',
  '--session-mirror': 'Read the session with "cc session export"',
  '--system-prompt-snapshot': "cc keeps a session's system prompt until a flag changes it, so leave it out",
  '--task-budget': 'Use --max-budget-usd',
  '--teleport': LOCAL_ONLY,
  '--thinking-display': 'Thinking is shown as the provider sends it, so leave it out',
  '--tmux': 'Start "cc agent --worktree" inside tmux',
  '--version': 'Run "cc --version"',
  '-d': DEBUGGING,
  '-n': 'Give the session an id of your own with --session-id',
  '-v': 'Run "cc --version"',
  '-w': 'Use --worktree, which takes no name',
}

/** A parser's complaint about unknown flags, with advice for those that are Claude Code's. */
export function withAdvice(error: unknown): unknown {
  const unknown = error instanceof ParseError ? /^Nonexistent flags?: (.*)/s.exec(error.fault)?.[1] : undefined
  const advice = (unknown?.split(', ') ?? [])
    .map((word) => word.replace(/=.*/s, ''))
    .filter((flag) => Object.hasOwn(INSTEAD, flag))
    .map((flag) => `cc does not take Claude Code's ${flag}. ${INSTEAD[flag]}.`)
  return advice.length > 0 ? new UsageError(advice.join('\n')) : error
}
