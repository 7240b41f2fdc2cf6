import {addAbortListener} from 'node:events'
import type {Project} from '../../config/project.js'
import {CcError} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import type {Launch, Sandbox} from '../../core/shell.js'
import {oneLine} from '../../core/text.js'
import type {ToolOutput} from '../../core/tool.js'
import {keyVariablesOf} from '../../engine/providers/index.js'
import type {CallContext} from '../../engine/registry.js'
import {statOf} from '../../platform/files.js'
import {missing} from '../../platform/inspect.js'
import {findProgram} from '../../platform/process.js'
import {commandEnvironment} from './environment.js'
import {Job} from './job.js'
import {plainText} from './plain-text.js'
import {Scratch} from './scratch.js'
import {workingFolder} from './working-folder.js'

/** Linux takes no single argument over 128 KiB. */
const MAX_COMMAND_BYTES = 100_000
const MAX_BACKGROUND_COMMANDS = 20
const LIVE_OUTPUT_MS = 150
/** At some three bytes a token, one command's output takes at most an eighth of the window. */
const BYTES_PER_WINDOW_TOKEN = 0.375

const CONFINED = /read-only file system|not permitted|permission denied|network allowlist|response 403|EAI_AGAIN/i
const SANDBOX_HINT =
  '(Commands run in a sandbox: they write only in the project and $TMPDIR, read no credentials, and reach only allowed domains. If that is in the way, tell the user.)'
const DETACHES = /(?<![&|<>])&(?![&>])/
const NOT_FOUND = /^\S*sh: (?:.*: )?(\S+): (?:command )?not found$/m
const START_UP_HINT =
  '(Shell start-up files such as ~/.bashrc are not read, so their aliases, functions and PATH are missing. It may also not be installed.)'
/** Programs that models reach for by habit, and what does the same. */
const STAND_INS: readonly [RegExp, string][] = [
  [/^(rg|ag|ack)$/, 'the search_files tool, or grep -rn'],
  [/^(fd|fdfind|tree)$/, 'the find_files tool, or find'],
]

function notFoundHint(output: string): string {
  const program = NOT_FOUND.exec(output)?.[1]
  if (program === undefined) return ''
  const standIn = STAND_INS.find(([names]) => names.test(program))?.[1]
  return standIn ? `(In place of ${program}, use ${standIn}.)` : START_UP_HINT
}

export interface BackgroundShell {
  id: string
  command: string
  startedAt: number
  status: 'running' | 'exited' | 'killed'
  exitCode?: number
}

export interface CheckInput {
  id?: string
  wait?: number
  kill?: boolean
}

/** Bash, since that is the grammar in which the line was judged. */
function unconfined(command: string, env: Env): Launch {
  return {file: findProgram('bash', env) ?? '/bin/sh', args: ['-c', '--', command], env}
}

function waitFor(job: Job, ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer)
      listener[Symbol.dispose]()
      resolve()
    }
    const timer = setTimeout(finish, ms)
    const listener = addAbortListener(signal, finish)
    void job.done.then(finish)
  })
}

/** Sends the front end a command's last lines as they change, until the returned function is called. */
function showLive(job: Job, {emit, callId}: CallContext): () => void {
  let shown: string | undefined
  const timer = setInterval(() => {
    const recent = job.output.peek()
    if (recent !== shown) emit({type: 'tool_output', callId, tail: plainText(recent).trimEnd()})
    shown = recent
  }, LIVE_OUTPUT_MS)
  return () => clearInterval(timer)
}

const paragraphs = (...parts: string[]): string => parts.filter(Boolean).join('\n')

/** The commands of one run. */
export class Shells {
  private scratch: Scratch | undefined
  private readonly background = new Map<string, {command: string; job: Job}>()
  /** Each with the way to send it to the background. */
  private readonly foreground = new Map<Job, () => void>()
  /** Commands that ended while what they started with `&` went on. */
  private readonly detached: {command: string; job: Job}[] = []
  /** Background commands whose end the model has not heard of. */
  private readonly untold = new Set<string>()

  constructor(
    private readonly project: Project,
    private readonly sandbox: Sandbox | undefined,
    private readonly onEnd: (summary: string, failed: boolean) => void,
  ) {}

  async run(command: string, timeoutMs: number, context: CallContext): Promise<ToolOutput> {
    const job = await this.start(command, context)
    job.stopAfter(timeoutMs)
    const listener = addAbortListener(context.signal, () => job.stop('Interrupted before it finished.'))
    const stopShowing = showLive(job, context)
    const isMoved = await Promise.race([job.done, new Promise((move) => this.foreground.set(job, () => move(true)))])
    this.foreground.delete(job)
    stopShowing()
    listener[Symbol.dispose]()
    if (isMoved) {
      job.dropTimeLimit()
      const id = this.adopt(command, job)
      const note = `The user moved this command to the background, as ${id}. You are told when it ends; check_shell has its output.`
      const stdout = plainText(job.output.take(true)).trimEnd()
      return {text: paragraphs(stdout, note), isPrinted: true, hookResponse: {stdout, backgroundTaskId: id}}
    }
    if (DETACHES.test(command) && job.hasLeftovers) this.detached.push({command, job})
    const stdout = plainText(job.output.take()).trimEnd()
    const hint = this.sandbox && CONFINED.test(stdout) ? SANDBOX_HINT : ''
    return {
      text:
        paragraphs(stdout, job.failed ? job.status : '', hint, notFoundHint(stdout), this.renameNote(context)) ||
        '(No output.)',
      isError: job.failed,
      isPrinted: true,
      hookResponse: {stdout, interrupted: job.wasStopped, exitCode: job.exit?.code},
    }
  }

  async runInBackground(command: string, timeoutMs: number | undefined, context: CallContext): Promise<ToolOutput> {
    if (this.running().length >= MAX_BACKGROUND_COMMANDS)
      throw new CcError(`${MAX_BACKGROUND_COMMANDS} background commands are running, the limit. Kill one first.`)
    const job = await this.start(command, context)
    if (timeoutMs !== undefined) job.stopAfter(timeoutMs)
    const id = this.adopt(command, job)
    return {
      text: `Started ${id}. Use check_shell for its output. It is killed when the run ends.`,
      hookResponse: {stdout: '', backgroundTaskId: id},
    }
  }

  async check({id, wait, kill}: CheckInput, signal: AbortSignal): Promise<ToolOutput> {
    const job = this.background.get(id ?? '')?.job
    if (!job) {
      const rows = [...this.background].map(([name, {command, job}]) => `${name}: ${oneLine(command)} (${job.status})`)
      const text = rows.join('\n') || 'No background command has been started.'
      if (id === undefined && !kill) return {text}
      throw new CcError(`Give the id of a background command.\n${text}`)
    }
    if (wait) await waitFor(job, wait, signal)
    if (kill) job.stop('Killed.')
    if (job.wasStopped || job.exit) await job.done
    this.untold.delete(id ?? '')
    const output = plainText(job.output.take(job.exit === undefined)).trimEnd()
    return {text: paragraphs(output || '(No new output.)', job.status, notFoundHint(output))}
  }

  list(): BackgroundShell[] {
    return [...this.background].map(([id, {command, job}]) => ({
      id,
      command,
      startedAt: job.startedAt,
      status: job.wasStopped ? 'killed' : job.exit ? 'exited' : 'running',
      exitCode: job.exit?.code ?? undefined,
    }))
  }

  running(): BackgroundShell[] {
    return this.list().filter(({status}) => status === 'running')
  }

  /** The commands of which a part that was started with `&` still runs. */
  leftRunning(): string[] {
    return this.detached.filter(({job}) => job.hasLeftovers).map(({command}) => command)
  }

  /** False when no command is running in the foreground. */
  moveToBackground(): boolean {
    for (const move of this.foreground.values()) move()
    return this.foreground.size > 0
  }

  /** The last lines that a background command has printed. */
  outputOf(id: string): string | undefined {
    const job = this.background.get(id)?.job
    return job && plainText(job.output.peek()).trimEnd()
  }

  takeNews(): string[] {
    const ended = [...this.untold].map((id) => `${this.summaryOf(id)} check_shell has its output.`)
    this.untold.clear()
    return ended
  }

  kill(id: string): boolean {
    return this.background.get(id)?.job.stop('Killed by the user.') ?? false
  }

  async killAll(): Promise<void> {
    const jobs = [...this.background.values(), ...this.detached.splice(0)].map(({job}) => job)
    await Promise.all(jobs.map((job) => (job.stop('Killed.') ? job.done : job.endLeftovers())))
    this.untold.clear()
  }

  isOutputFile(file: string): boolean {
    return this.scratch?.isOutputFile(file) === true
  }

  async close(): Promise<void> {
    const {scratch} = this
    this.scratch = undefined
    await scratch?.reaper.close()
  }

  private adopt(command: string, job: Job): string {
    const id = `shell-${this.background.size + 1}`
    this.background.set(id, {command, job})
    void job.done.then(() => {
      // The run's own end kills them all, which is no news.
      if (!this.scratch) return
      this.untold.add(id)
      if (!job.wasStopped) this.onEnd(this.summaryOf(id), job.failed)
    })
    return id
  }

  private summaryOf(id: string): string {
    const {command = '', job} = this.background.get(id) ?? {}
    return `The background command ${id} (${oneLine(command, 60)}) ${job?.failed ? 'failed' : 'ended'}. ${job?.status}`
  }

  private renameNote(context: CallContext): string {
    const folder = workingFolder(context)
    return folder === context.workspace.cwd ? '' : `(The working directory was renamed. It is now ${folder}.)`
  }

  private async start(command: string, context: CallContext): Promise<Job> {
    const {signal} = context
    const cwd = workingFolder(context)
    if (command.includes('\0')) throw new CcError("A command cannot hold a NUL character. Write it as printf '\\0'.")
    if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
      throw new CcError(`The command is over the limit of ${MAX_COMMAND_BYTES} bytes. Write it to a file and run that.`)
    if (!statOf(cwd)) throw missing(cwd, context)
    const env = {
      ...commandEnvironment(this.project.env, cwd, keyVariablesOf(this.project)),
      ...context.conversation.hookVariables,
    }
    const shownBytes = (await context.conversation.models.contextWindow()) * BYTES_PER_WINDOW_TOKEN
    const launch = this.sandbox ? await this.sandbox.wrap(command, env, signal) : unconfined(command, env)
    try {
      signal.throwIfAborted()
      this.scratch ??= new Scratch()
      return await Job.start(launch, cwd, this.scratch, shownBytes)
    } catch (error) {
      await launch.release?.()
      throw error
    }
  }
}
