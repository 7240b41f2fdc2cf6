import {inFolder, MAX_TIMEOUT_MS} from '../../core/shell.js'
import {shellQuote} from '../../core/text.js'
import type {Effect, ToolOutput} from '../../core/tool.js'
import {BOOLEAN, described, type InputOf, integer, listOf, object, oneOf, STRING} from '../../core/tool-schema.js'
import {type CallContext, type CallScope, featureTool} from '../../engine/registry.js'
import {shellsOf} from './service.js'
import {workingFolder} from './working-folder.js'

export const DEFAULT_TIMEOUT_MS = 120_000

const INTERPRETERS = {python: 'python3 -c', node: 'node -e', bash: 'bash -c'}
const TIMEOUT = described(integer(1, MAX_TIMEOUT_MS), `Milliseconds, default ${DEFAULT_TIMEOUT_MS}`)

interface Timing {
  timeout?: number
  run_in_background?: boolean
}

/** The methods of a tool that runs a command. The line that rules and hooks judge is the very line that runs. */
function running<Input>(commandOf: (input: Input) => string) {
  const lineOf = (input: Input, scope: CallScope): string => {
    const folder = workingFolder(scope)
    return folder === scope.workspace.cwd ? commandOf(input) : inFolder(folder, commandOf(input))
  }
  return {
    effects: (input: Input, scope: CallScope): Effect[] => [{kind: 'exec', command: lineOf(input, scope)}],
    async run(input: Input & Timing, context: CallContext): Promise<ToolOutput> {
      const shells = await context.conversation.use(shellsOf).open()
      return input.run_in_background
        ? shells.runInBackground(lineOf(input, context), input.timeout, context)
        : shells.run(lineOf(input, context), input.timeout ?? DEFAULT_TIMEOUT_MS, context)
    },
  }
}

const commandOf = ({command}: {command: string}): string => command

const runShell = featureTool({
  name: 'run_shell',
  description:
    'Run a bash command, with no terminal or stdin. Each call starts afresh in the working directory. Long output is saved to a file. Start servers with run_in_background. Prefer the file and search tools to cat, sed and grep.',
  summary: 'Runs a bash line',
  schema: object({command: STRING}, {timeout: TIMEOUT, run_in_background: BOOLEAN}),
  family: 'command',
  provides: 'shell',
  sample: {command: 'echo hello'},
  rules: {shared: 'always'},
  hooks: {response: (_, {text}) => ({stdout: text, stderr: '', interrupted: false, isImage: false})},
  subject: commandOf,
  ...running(commandOf),
})

const checkShell = featureTool({
  name: 'check_shell',
  description: "Get a background command's status and new output, or kill it. Without id, list them.",
  summary: 'Reads, awaits, kills or lists background commands',
  schema: object(
    {},
    {id: STRING, wait: described(integer(0, MAX_TIMEOUT_MS), 'Milliseconds to wait for its end'), kill: BOOLEAN},
  ),
  claudeName: 'BashOutput',
  subject: ({id}) => id ?? '',
  effects: () => [],
  run: async (input, {conversation, signal}) => (await conversation.use(shellsOf).open()).check(input, signal),
})

const gitArguments = ({args}: {args: string[]}): string =>
  args
    .slice(args[0] === 'git' ? 1 : 0)
    .map(shellQuote)
    .join(' ')

const git = featureTool({
  name: 'git',
  description: 'Run git with these arguments, such as ["diff","--stat"].',
  summary: 'Runs git with a list of arguments',
  schema: object({args: listOf(STRING)}),
  family: 'command',
  sample: {args: ['status']},
  rules: {shared: 'never', expandPattern: (pattern) => (/^git\b/.test(pattern) ? pattern : `git ${pattern}`)},
  subject: gitArguments,
  ...running((input: {args: string[]}) => `git ${gitArguments(input)}`),
})

const CODE_SCHEMA = object({language: oneOf('python', 'node', 'bash'), code: STRING}, {timeout: TIMEOUT})

const runCode = featureTool({
  name: 'run_code',
  description: 'Run a short script in the working directory, and get what it prints.',
  summary: 'Runs `python`, `node` or `bash` code',
  schema: CODE_SCHEMA,
  family: 'command',
  sample: {code: 'print("hello")', language: 'python'},
  rules: {shared: 'never', suggestsName: true},
  subject: ({language, code}) => `${language}: ${code}`,
  ...running<InputOf<typeof CODE_SCHEMA>>(
    ({language, code}) => `${INTERPRETERS[language]} ${shellQuote(code.startsWith('-') ? `\n${code}` : code)}`,
  ),
})

export const shellTools = [runShell, checkShell, git, runCode]
