import type {Project} from '../../config/project.js'
import {messageOf} from '../../core/errors.js'
import type {Gate} from '../../core/permissions.js'
import {plural} from '../../core/text.js'
import {hooksInFrontmatter, loadHooks, missingScripts, restrictionOf} from '../../engine/hooks/index.js'
import {
  allNestedLayers,
  createGate,
  describeProblem,
  describeUnheld,
  lintRules,
} from '../../engine/permissions/index.js'
import {openSandbox} from '../../engine/sandbox/index.js'
import {statOf} from '../../platform/files.js'
import {displayPath} from '../../platform/paths.js'
import type {Connections} from '../mcp/index.js'
import {bridgeStatus, findDefinitions} from '../mcp/index.js'
import {type Finding, failure, ok, okUnless, warning} from './check.js'

export function checkSettings(project: Project): Finding[] {
  const {settings, workspace} = project
  const notes: string[] = []
  const nested = allNestedLayers(project, (error) => notes.push(messageOf(error)))
  for (const layer of nested) {
    if (layer.withheldHooks) notes.push(`The hooks of ${layer.file} wait for "cc trust" in ${layer.folder}.`)
    const unheld = describeUnheld(layer, project)
    if (unheld) notes.push(unheld)
  }
  const files = [...settings.layers, ...nested].map(({file}) => displayPath(file, workspace.cwd))
  const exposed = settings.layers
    .filter(({file, text}) => text.includes('"apiKey"') && (statOf(file)?.mode ?? 0) & 0o044)
    .map(({file}) => warning(`${file} holds a key, and other users can read it. Run chmod 600 on it.`))
  const idle = settings.problems().map(({kind, message}) => (kind === 'near-miss' ? failure : warning)(message))
  return [
    ok(files.join(', ') || 'There is no settings file, so the defaults apply.'),
    ...idle,
    ...exposed,
    ...notes.map(warning),
  ]
}

export function checkTrust({trust}: Project): Finding {
  if (trust.withheld.length === 0) return ok(trust.confirmed ? 'This project is trusted.' : 'Nothing is withheld.')
  const state = trust.lapsed ? 'has changed since it was trusted' : 'is not trusted'
  const headless = trust.withheldHooks ? ' "cc agent -p" refuses to run here.' : ''
  return warning(
    `This project ${state}, so these are ignored: ${trust.withheld.join('; ')}.${headless} Run "cc trust".`,
  )
}

export function checkPermissions(project: Project, live: Pick<Gate, 'mode'> | undefined): Finding[] {
  const notes: string[] = []
  // A gate refuses what a run would.
  const {mode} =
    live ?? createGate(project, {sandboxed: false, canRestore: () => false, warn: (text) => notes.push(text)})
  const {checked, problems} = lintRules(project)
  const linted = problems.map((problem) => describeProblem(problem, project.workspace.cwd))
  const others = notes.filter((note) => !linted.some((line) => note.startsWith(line)))
  return okUnless([...others, ...linted], `${plural(checked, 'rule')}, in the ${mode} mode`)
}

export function checkHooks(project: Project): Finding[] {
  const {hooks, problems} = loadHooks(project)
  const restriction = restrictionOf(project)
  const later = hooksInFrontmatter(project)
  const missing = [...hooks, ...later.hooks].flatMap((hook) =>
    missingScripts(hook, project).map(
      (script) =>
        `The ${hook.event} hook in ${hook.file} runs ${script}, which is missing. Restore it, or remove the hook.`,
    ),
  )
  return okUnless(
    [...problems, ...later.problems, ...missing],
    `${plural(hooks.length, 'hook')} in force${restriction ? `, under ${restriction}` : ''}`,
  )
}

/** Really starts it. That it cannot start is a failure only where the settings ask for it. */
export async function checkSandbox(project: Project): Promise<Finding> {
  const asked = await openSandbox(project, project.options)
  try {
    await (asked ?? (await openSandbox(project, {...project.options, sandbox: true})))?.close()
  } catch (error) {
    return warning(`--sandbox would not work: ${messageOf(error).replace(/^.*?nothing was run: /, '')}`)
  }
  return ok(asked ? 'It is on, and ran a test command.' : 'It is off. It ran a test command, so --sandbox would work.')
}

/** No server is started; inside a conversation, their states are known. */
export function checkMcp(project: Project, live: Connections | undefined): Finding[] {
  const problems: string[] = []
  const definitions =
    live?.pool?.servers.map(({definition}) => definition) ??
    findDefinitions(project, {survey: true}, (text) => problems.push(text))
  const servers = definitions.map(({name, idle}, at) => {
    const server = live?.pool?.servers[at]
    if (server?.status === 'failed') return failure(`${name} failed: ${server.problem}`)
    return ok(`${name}: ${server?.status ?? (idle ? `not started (${idle})` : 'set up, not tried')}`)
  })
  return servers.length > 0 ? [...problems.map(warning), ...servers] : okUnless(problems, 'No server is set up.')
}

export function checkEditor(project: Project): Finding {
  const {data, text} = bridgeStatus('ide', project)
  return ok((data as {found: boolean}).found ? text : 'No editor is running.')
}
