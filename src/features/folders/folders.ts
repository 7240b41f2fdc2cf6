import path from 'node:path'
import {Project} from '../../config/project.js'
import {UsageError} from '../../core/errors.js'
import type {Completion, SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {wholeArgument} from '../../engine/commands/index.js'
import {listFolder, statOf} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'

/** Paths in the flags were relative to the folder that the run started in. */
function anchoredOptions(project: Project): {addDirs: string[]; settings?: string} {
  const flagFile = project.settings.layers.find(({scope}) => scope === 'flag')?.file
  return {
    addDirs: (project.options.addDirs ?? []).map((folder) => project.folderAt(folder, project.workspace.cwd)),
    settings: flagFile && path.isAbsolute(flagFile) ? flagFile : project.options.settings,
  }
}

/** Throws if the project may not move to `cwd`. The function that it returns moves it, and says what has changed. */
export function planMove(project: Project, cwd: string, {keepsTrust = false} = {}): () => string[] {
  const {projectRoot, gitRoot} = project.workspace
  const moved = {...project.options, ...anchoredOptions(project), cwd}
  const target = new Project(project.host, moved, project.catalog).workspace
  const moving = (notes: string[]) => (): string[] => {
    project.reload(moved)
    return notes
  }
  if (target.projectRoot === projectRoot) return moving([`Now in ${cwd}`])
  // --trust was given for the repository that the run started in, with its packages.
  if (!keepsTrust && (gitRoot === undefined || target.gitRoot !== gitRoot)) moved.trust = false
  const {trust} = new Project(project.host, moved, project.catalog)
  if (trust.withheldHooks && !project.safeMode)
    throw new UsageError(`${cwd} is not trusted and has hooks, which may be guards. Run "cc trust" there first.`)
  return moving([
    `Now in ${cwd}, with its own settings, rules and commands. MCP servers stay as they were.`,
    ...(trust.withheld.length > 0 ? [`It is not trusted, so these are ignored: ${trust.withheld.join('; ')}.`] : []),
  ])
}

export function changeFolder(call: SlashCall): SlashOutcome {
  const {project} = call.conversation
  const {cwd} = project.workspace
  if (call.args === '') return {text: cwd}
  return {text: planMove(project, project.folderAt(wholeArgument(call), cwd))().join('\n')}
}

export function addFolder(call: SlashCall): SlashOutcome {
  const {project} = call.conversation
  const {cwd, roots} = project.workspace
  if (call.args === '') return {text: ['The agent may work in:', ...roots].join('\n  ')}
  const folder = project.folderAt(wholeArgument(call), cwd)
  if (roots.includes(folder)) return {text: `The agent may already work in ${folder}.`}
  project.reload({addDirs: [...(project.options.addDirs ?? []), folder]})
  return {text: `The agent may now read, search and edit in ${folder}, until this run ends.`}
}

export function folderChoices(typed: string, project: Project): Completion[] {
  const stem = typed.slice(0, typed.lastIndexOf('/') + 1)
  const parent = resolveTyped(stem, project.workspace.cwd, project.host.places.home)
  return listFolder(parent)
    .filter(({name}) => !name.startsWith('.') || typed.startsWith('.', stem.length))
    .filter((entry) => (entry.isSymbolicLink() ? statOf(path.join(parent, entry.name)) : entry)?.isDirectory())
    .map(({name}) => ({value: `${stem}${name}/`}))
}
