import type {Project} from '../../config/project.js'
import {ENV} from '../../config/project-settings.js'
import {CcError, messageOf, UsageError} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import {isJsonObject} from '../../core/json.js'
import type {RunOptions} from '../../core/run-options.js'
import type {Launch, Sandbox} from '../../core/shell.js'
import {oneLine, shellQuote} from '../../core/text.js'
import {runProcess} from '../../platform/process.js'
import {isSecretVariable} from '../permissions/credentials.js'
import {guardedStores} from '../permissions/protected-paths.js'
import {confinementOf} from './confinement.js'
import {HelperClient} from './helper-client.js'

const PROBE_TIMEOUT_MS = 30_000
/** On Linux the proxy's relay starts inside the sandbox along with the command, which would race it. */
const AWAIT_RELAY = 'for _ in {1..100}; do { : </dev/tcp/127.0.0.1/3128; } 2>/dev/null && break; sleep 0.02; done'
const ADVICE =
  process.platform === 'linux'
    ? 'It needs bubblewrap and socat installed, and permission to create user namespaces.'
    : 'It works on Linux and macOS.'

/** Variables that look like secrets are credentials too, unless the settings' `env` hands them over. */
function withoutSecrets(env: Env, project: Project): Env {
  if (!guardedStores(project)) return env
  const given = project.settings.all(ENV).flatMap(({value}) => (isJsonObject(value) ? Object.keys(value) : []))
  return Object.fromEntries(Object.entries(env).filter(([name]) => given.includes(name) || !isSecretVariable(name)))
}

/** Starts the sandbox, and proves that a command can run in it. */
export async function startSandbox(project: Project, options: RunOptions, lifts: boolean): Promise<Sandbox> {
  const helper = new HelperClient(project)

  async function confine(command: string, env: Env): Promise<Launch> {
    const confinement = confinementOf(project, options, helper.temporary)
    // The command travels in a variable, since the library would quote it three times over.
    const script = [
      ...(process.platform === 'linux' && confinement.allowedDomains.length > 0 ? [AWAIT_RELAY] : []),
      `export TMPDIR=${shellQuote(helper.temporary)}; export -n CC_SANDBOX_COMMAND`,
      'exec "$BASH" -c -- "$CC_SANDBOX_COMMAND"',
    ].join('\n')
    const line = await helper.ask({type: 'wrap', script, confinement})
    return {
      file: '/bin/sh',
      // With a socket for stdin, bash takes itself for a remote shell and reads ~/.bashrc.
      args: ['-c', `exec ${line} </dev/null`],
      env: {...withoutSecrets(env, project), CC_SANDBOX_COMMAND: command},
      release: async () => void (await helper.ask({type: 'release'}).catch(() => {})),
    }
  }

  try {
    const {file, args, env, release} = await confine('true', {PATH: project.env.PATH})
    const {code, stderr} = await runProcess(file, args, {cwd: project.workspace.cwd, env, timeoutMs: PROBE_TIMEOUT_MS})
    await release?.()
    if (code !== 0) throw new CcError(oneLine(stderr.toString(), 300) || 'a test command failed in it')
  } catch (error) {
    await helper.close()
    if (error instanceof UsageError) throw error
    throw new UsageError(
      `The sandbox cannot start, so nothing was run: ${messageOf(error).replace(/\.$/, '')}. ${ADVICE}`,
    )
  }
  return {
    lifts,
    close: () => helper.close(),
    wrap: (command, env) =>
      confine(command, env).catch((error: unknown) => {
        throw new CcError(`The command was not run, because the sandbox failed: ${messageOf(error)}. Tell the user.`)
      }),
  }
}
