import {Project} from '../config/project.js'
import {UsageError} from '../core/errors.js'
import type {SessionSource} from '../core/hooks.js'
import type {ProjectOptions, RunOptions} from '../core/run-options.js'
import {toolNameIn} from '../core/tool-names.js'
import {watchOwner} from '../platform/lock.js'
import {findAgentType} from './agent/agent-types.js'
import type {Budget} from './agent/budget.js'
import {openBudget} from './agent/run-budget.js'
import {createCheckpointer} from './checkpoints/checkpointer.js'
import {Conversation} from './conversation.js'
import {createHooks} from './hooks/runner.js'
import {createGate} from './permissions/gate.js'
import {PluginHost} from './plugins/host.js'
import {Models} from './providers/selection.js'
import {openSandbox} from './sandbox/open.js'
import {Session} from './sessions/session.js'
import {SessionStore} from './sessions/store.js'
import type {Setup} from './setup.js'

type Warn = (text: string) => void

export type {Setup}

export function openProject({host, registry}: Setup, options: ProjectOptions): Project {
  return new Project(host, options, registry)
}

/** For a run with nobody to ask whether to go on without them. */
export function refuseUntrustedHooks({trust, safeMode}: Project): void {
  if (trust.withheldHooks && !safeMode)
    throw new UsageError(
      'This project is not trusted and has hooks, which may be guards, so nothing was run. ' +
        'Pass --trust to run them, or --safe-mode to go on without them; "cc trust" remembers your choice.',
    )
}

function checkSettings({settings}: Project, warn: Warn): void {
  settings.refuseNearMisses()
  for (const {kind, message} of settings.problems()) if (kind === 'unhonoured') warn(message)
}

function checkTrust(project: Project, interactive: boolean, warn: Warn): void {
  const {trust} = project
  if (!interactive) refuseUntrustedHooks(project)
  if (trust.withheld.length > 0)
    warn(
      `This project is not trusted, so these are ignored: ${trust.withheld.join('; ')}. Run "cc trust", or pass --trust.`,
    )
}

async function checkPrices(budget: Budget, {choice}: Models): Promise<void> {
  for (const model of [choice.model, ...choice.fallbackModels]) {
    const objection = await budget.objectionTo(choice.provider, model)
    if (objection) throw new UsageError(objection)
  }
}

/** A misspelt name would leave a tool on offer that was meant to be withheld. */
async function checkToolNames(
  {allowedTools = [], disallowedTools = [], tools = []}: RunOptions,
  {catalog}: Project,
  warn: Warn,
): Promise<void> {
  for (const entry of [...allowedTools, ...disallowedTools, ...tools]) {
    const fault = (await import('./permissions/lint/spelling.js')).unknownTool(toolNameIn(entry), catalog.tools)
    if (fault) warn(fault.message)
  }
}

async function openSession(project: Project, options: RunOptions, warn: Warn): Promise<[Session, SessionSource]> {
  const store = new SessionStore(project.host.places, project.workspace)
  const {cwd} = project.workspace
  const {sessionId} = options
  if (sessionId !== undefined && store.all().some(({id}) => id === sessionId))
    throw new UsageError(`The session ${sessionId} exists already. Go on with it by --resume, or give another id.`)
  if (options.resume === undefined && !options.continue) {
    if (options.forkSession)
      throw new UsageError('--fork-session needs a session to copy. Add --resume ID or --continue.')
    return [Session.create(store, {cwd}, sessionId), 'startup']
  }
  const stored = options.resume === undefined ? store.latest() : store.find(options.resume)
  if (!stored) throw new UsageError('This project has no session to continue. Leave out --continue to start one.')
  if (!options.forkSession) await watchOwner(`${stored.file}.lock`, options.timeLimit?.endsAt)
  return options.forkSession
    ? [Session.read(stored, warn).fork(store, cwd, sessionId), 'fork']
    : [Session.open(stored, warn), 'resume']
}

/** What several runs have in common, as the tasks of a batch do. */
export interface Shared {
  budget?: Budget
  models?: Models
}

/** Opens a run and closes it unused, so that what would refuse every run is refused once. */
export async function shareBetweenRuns(setup: Setup, options: RunOptions): Promise<Required<Shared>> {
  const probe = await openConversation(
    setup,
    {...options, mcp: false, ide: false, pdh: false, goal: undefined},
    () => {},
  )
  await probe.close()
  return {budget: probe.budget, models: probe.models}
}

/** Opens a conversation. Whatever can be refused is refused here, before any request. */
export async function openConversation(
  setup: Setup,
  options: RunOptions,
  warn: Warn,
  shared: Shared & {project?: Project} = {},
): Promise<Conversation> {
  const interactive = options.interactive === true
  // A front end with questions to ask first has read the project already.
  const project = shared.project ?? openProject(setup, options)
  checkSettings(project, warn)
  checkTrust(project, interactive, warn)
  const models = shared.models ?? new Models(project, options, options.thinking ?? {})
  if (models.choice.notice) warn(models.choice.notice)
  const budget = openBudget(project, options.maxBudgetUsd, shared.budget, warn)
  await checkPrices(budget, models)
  await checkToolNames(options, project, warn)
  const agentType = options.agent === undefined ? undefined : findAgentType(project, options.agent, warn)
  setup.registry.check(project, options)
  await setup.registry.prepare(project, warn)
  const plugins = new PluginHost(project, warn)
  const own =
    options.hooks && (await import('./hooks/callbacks.js')).callbackHooks(options.hooks, project.catalog.tools)
  const hooks = createHooks(project, warn, plugins, own)
  const checkpoints = createCheckpointer(project, options)
  const sandbox = await openSandbox(project, options)
  let session: Session | undefined
  try {
    const canRestore = (path: string): boolean => checkpoints.canRestore(path)
    const asksForEdits = interactive || options.editsAsk
    const gate = createGate(project, {
      ...options,
      interactive: asksForEdits,
      sandboxed: sandbox?.lifts === true,
      canRestore,
      warn,
    })
    const [opened, source] = await openSession(project, options, warn)
    session = opened
    if (options.persistSession === false) session.keepInMemory()
    return new Conversation({
      options,
      project,
      models,
      budget,
      gate,
      hooks,
      plugins,
      checkpoints,
      sandbox,
      agentType,
      session,
      source,
      join: (conversation) => setup.registry.join(conversation),
      openCommands: (conversation) => setup.registry.openCommands({project, conversation, warn: conversation.warn}),
      warn,
    })
  } catch (error) {
    session?.close()
    await sandbox?.close()
    throw error
  }
}
