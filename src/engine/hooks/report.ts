import type {Project} from '../../config/project.js'
import {messageOf} from '../../core/errors.js'
import type {HookOutcome} from '../../core/hooks.js'
import {formatTable} from '../../core/table.js'
import {oneLine, shellQuote} from '../../core/text.js'
import {displayPath} from '../../platform/paths.js'
import {allNestedLayers} from '../permissions/nested.js'
import type {Hook} from './config.js'
import {hooksOfNested, loadHooks, restrictionOf} from './load.js'
import type {HookRun} from './reply.js'

/** A hook as --json shows it, under the keys of the settings file. */
export function hookData({
  event,
  matcherText,
  condition,
  timeoutSeconds,
  background,
  matcher: _,
  inProcess,
  http: _http,
  scriptFolders: _folders,
  variables: _variables,
  ...rest
}: Hook) {
  return {
    plugin: inProcess?.bundle.plugin,
    event,
    matcher: matcherText,
    if: condition?.text,
    timeout: timeoutSeconds,
    async: background,
    ...rest,
  }
}

/** The hooks in force, and a warning for each reason why others are not. `below` adds other repositories'. */
export function hooksInForce(project: Project, warn: (text: string) => void, {below = false} = {}): Hook[] {
  const {hooks, problems} = loadHooks(project)
  for (const problem of problems) warn(problem)
  const restriction = restrictionOf(project)
  if (restriction) warn(`Because of ${restriction}, the hooks of your own and the project's settings do not run.`)
  else if (project.trust.withheldHooks)
    warn('This project is not trusted, so its hooks are left out. "cc trust --status" shows them.')
  if (!below) return hooks
  const nested = allNestedLayers(project, (error) => warn(messageOf(error))).flatMap((layer) => {
    if (layer.withheldHooks === undefined) return hooksOfNested(layer, project).hooks
    warn(`The hooks of ${layer.file} are left out until "cc trust" is run in ${layer.folder}.`)
    return []
  })
  return [...hooks, ...nested]
}

const commandLine = ({command, args = []}: Hook): string => oneLine([command, ...args.map(shellQuote)].join(' '), 200)

export function describeHooks(hooks: Hook[], cwd: string): string {
  const rows = hooks.map((hook) => [
    hook.event,
    `${hook.matcherText || '*'}${hook.condition ? ` if ${hook.condition.text}` : ''}`,
    displayPath(hook.file, cwd),
    commandLine(hook),
  ])
  return formatTable([['Event', 'Matcher', 'From', 'Command'], ...rows])
}

export function decisionOf({halt, blocked, permission}: HookOutcome): string {
  if (halt !== undefined) return 'stop'
  return blocked === undefined ? (permission?.decision ?? 'continue') : 'block'
}

export function describeRuns(runs: HookRun[], outcome: HookOutcome): string {
  const labelled = (label: string, text = ''): string[] =>
    text.trim() === '' ? [] : [`${label}: ${text.trim().replaceAll('\n', '\n    ')}`]
  return [
    ...runs.flatMap(({hook, code, failure, stdout, stderr}) => [
      `${commandLine(hook)}: ${failure ?? `exit ${code}`}`,
      ...labelled('  stdout', stdout),
      ...labelled('  stderr', stderr),
    ]),
    `Decision: ${decisionOf(outcome)}`,
    ...labelled('Reason', outcome.halt ?? outcome.blocked ?? outcome.permission?.reason),
    ...labelled('New input', JSON.stringify(outcome.updatedInput)),
    ...labelled('New output', outcome.updatedOutput),
    ...labelled('Sets', Object.keys(outcome.variables ?? {}).join(', ')),
    ...outcome.context.flatMap((text) => labelled('For the model', text)),
    ...[...outcome.warnings, ...(outcome.ignored ?? [])].flatMap((text) => labelled('For you', text)),
  ].join('\n')
}
