import type {Project} from '../../config/project.js'
import {messageOf} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import type {ModelOptions} from '../../core/run-options.js'
import {plural} from '../../core/text.js'
import type {SlashTable} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {chooseModel, type ModelChoice} from '../../engine/providers/index.js'
import {connectionsOf} from '../mcp/index.js'
import {type Check, check, type Finding, failure, okUnless} from './check.js'
import {checkGit, checkHome, checkNode, checkRipgrep} from './machine.js'
import {checkListEntries, checkPolicy} from './policy.js'
import {providerChecks} from './provider.js'
import {checkEditor, checkHooks, checkMcp, checkPermissions, checkSandbox, checkSettings, checkTrust} from './set-up.js'

export interface Examination {
  host: Host
  commands(project: Project): Promise<SlashTable>
  openProject(): Project
  /** The conversation, under /doctor. */
  conversation?: Conversation
  model: ModelOptions
  offline: boolean
}

async function checkCommands(project: Project, {commands}: Examination): Promise<Finding[]> {
  const table = await commands(project)
  return okUnless(table.problems(), `${plural(table.list().length, 'slash command')}, with no clash of names`)
}

function projectChecks(examination: Examination): Promise<Check[]>[] {
  const {conversation, model, offline} = examination
  let project: Project
  try {
    project = examination.openProject()
  } catch (error) {
    return [check('settings', () => failure(`${messageOf(error)} The other checks need the settings.`))]
  }
  const isAsked = Object.values(model).some(Boolean)
  const choose = (): ModelChoice =>
    conversation && !isAsked ? conversation.models.choice : chooseModel(project, model)
  return [
    check('settings', () => checkSettings(project)),
    check('policy', () => [...checkPolicy(project), ...checkListEntries(project)]),
    providerChecks(project, choose, offline),
    check('trust', () => checkTrust(project)),
    check('permissions', () => checkPermissions(project, conversation)),
    check('hooks', () => checkHooks(project)),
    check('sandbox', () => checkSandbox(project)),
    check('mcp', () => checkMcp(project, conversation?.use(connectionsOf))),
    check('editor', () => checkEditor(project)),
    check('commands', () => checkCommands(project, examination)),
  ]
}

export async function examine(examination: Examination): Promise<Check[]> {
  const {host} = examination
  const checks = await Promise.all([
    check('node', checkNode),
    check('git', () => checkGit(host)),
    check('ripgrep', () => checkRipgrep(host)),
    check('home', () => checkHome(host)),
    ...projectChecks(examination),
  ])
  return checks.flat()
}
