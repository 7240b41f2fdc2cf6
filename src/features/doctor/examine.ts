import type {Interfaces} from '@oclif/core'
import type {Project} from '../../config/project.js'
import {messageOf} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import type {ModelOptions} from '../../core/run-options.js'
import {plural} from '../../core/text.js'
import {openSlashTable} from '../../engine/commands/table.js'
import type {Runtime} from '../../engine/conversation.js'
import {chooseModel, type ModelChoice} from '../../engine/providers/open.js'
import {type Check, check, type Finding, failure, okUnless} from './check.js'
import {checkGit, checkHome, checkNode, checkRipgrep} from './machine.js'
import {providerChecks} from './provider.js'
import {checkEditor, checkHooks, checkMcp, checkPermissions, checkSandbox, checkSettings, checkTrust} from './set-up.js'

export interface Patient {
  host: Host
  config: Interfaces.Config
  openProject(): Project
  /** The conversation, under /doctor. */
  runtime?: Runtime
  model: ModelOptions
  offline: boolean
}

function checkCommands(project: Project, {config, runtime}: Patient): Finding[] {
  const table = openSlashTable({config, project, connections: runtime?.connections, warn: () => {}})
  return okUnless(table.problems(), `${plural(table.list().length, 'slash command')}, with no clash of names`)
}

function projectChecks(patient: Patient): Promise<Check[]>[] {
  const {runtime, model, offline} = patient
  let project: Project
  try {
    project = patient.openProject()
  } catch (error) {
    return [check('settings', () => failure(`${messageOf(error)} The other checks need the settings.`))]
  }
  const isAsked = Object.values(model).some(Boolean)
  const choose = (): ModelChoice => (runtime && !isAsked ? runtime.models.choice : chooseModel(project, model))
  return [
    check('settings', () => checkSettings(project)),
    providerChecks(project, choose, offline),
    check('trust', () => checkTrust(project)),
    check('permissions', () => checkPermissions(project, runtime?.gate)),
    check('hooks', () => checkHooks(project)),
    check('sandbox', () => checkSandbox(project)),
    check('mcp', () => checkMcp(project, runtime?.connections)),
    check('editor', () => checkEditor(project)),
    check('commands', () => checkCommands(project, patient)),
  ]
}

export async function examine(patient: Patient): Promise<Check[]> {
  const {host} = patient
  const checks = await Promise.all([
    check('node', checkNode),
    check('git', () => checkGit(host)),
    check('ripgrep', () => checkRipgrep(host)),
    check('home', () => checkHome(host)),
    ...projectChecks(patient),
  ])
  return checks.flat()
}
