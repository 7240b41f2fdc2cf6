import {MAX_TIMEOUT_MS} from '../../core/shell.js'
import {shellQuote} from '../../core/text.js'
import {defineTool, type Tool, type ToolSpec} from '../../core/tool.js'
import {BOOLEAN, described, integer, listOf, object, oneOf, STRING} from '../../core/tool-schema.js'
import type {CheckInput, Shells} from './shells.js'

export const DEFAULT_TIMEOUT_MS = 120_000

const INTERPRETERS = {python: 'python3 -c', node: 'node -e', bash: 'bash -c'}
const TIMEOUT = described(integer(1, MAX_TIMEOUT_MS), `Milliseconds, default ${DEFAULT_TIMEOUT_MS}`)

type Timed<Input> = Input & {timeout?: number; run_in_background?: boolean}

export function shellTools(openShells: () => Promise<Shells>): Tool[] {
  /** The line that rules and hooks judge is the very line that runs. */
  const commandTool = <Input>(spec: ToolSpec, commandOf: (input: Input) => string, subject = commandOf): Tool =>
    defineTool<Timed<Input>>({
      ...spec,
      subject,
      effects: (input) => [{kind: 'exec', command: commandOf(input)}],
      async run(input, context) {
        const shells = await openShells()
        return input.run_in_background
          ? shells.runInBackground(commandOf(input), input.timeout, context)
          : shells.run(commandOf(input), input.timeout ?? DEFAULT_TIMEOUT_MS, context)
      },
    })
  const gitArguments = ({args}: {args: string[]}): string =>
    args
      .slice(args[0] === 'git' ? 1 : 0)
      .map(shellQuote)
      .join(' ')

  return [
    commandTool<{command: string}>(
      {
        name: 'run_shell',
        description:
          'Run a bash command, with no terminal or stdin. Each call starts afresh in the working directory. Long output is saved to a file. Start servers with run_in_background. Prefer the file and search tools to cat, sed and grep.',
        schema: object({command: STRING}, {timeout: TIMEOUT, run_in_background: BOOLEAN}),
      },
      ({command}) => command,
    ),
    defineTool<CheckInput>({
      name: 'check_shell',
      description: "Get a background command's status and new output, or kill it. Without id, list them.",
      schema: object(
        {},
        {id: STRING, wait: described(integer(0, MAX_TIMEOUT_MS), 'Milliseconds to wait for its end'), kill: BOOLEAN},
      ),
      subject: ({id}) => id ?? '',
      effects: () => [],
      run: async (input, {signal}) => (await openShells()).check(input, signal),
    }),
    commandTool<{args: string[]}>(
      {
        name: 'git',
        description: 'Run git with these arguments, such as ["diff","--stat"].',
        schema: object({args: listOf(STRING)}),
      },
      (input) => `git ${gitArguments(input)}`,
      gitArguments,
    ),
    commandTool<{language: keyof typeof INTERPRETERS; code: string}>(
      {
        name: 'run_code',
        description: 'Run a short script in the working directory, and get what it prints.',
        schema: object({language: oneOf(...Object.keys(INTERPRETERS)), code: STRING}, {timeout: TIMEOUT}),
      },
      ({language, code}) => `${INTERPRETERS[language]} ${shellQuote(code.startsWith('-') ? `\n${code}` : code)}`,
      ({language, code}) => `${language}: ${code}`,
    ),
  ]
}
