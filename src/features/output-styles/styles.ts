import path from 'node:path'
import {loadDefinitions, summaryOf} from '../../config/definitions.js'
import type {Project} from '../../config/project.js'
import {settingError} from '../../config/settings.js'
import {UsageError} from '../../core/errors.js'
import type {Extension} from '../../core/extension.js'
import type {ToolState} from '../../core/tool.js'
import {statOf, writeAtomically} from '../../platform/files.js'
import {STARTING_STYLE} from './settings.js'

export interface OutputStyle {
  name: string
  description: string
  source: string
  file?: string
  /** Empty for the default style. */
  instructions: string
}

/** The key in `ToolState` of the style that /output-style chose. */
export const OUTPUT_STYLE = 'outputStyle'

const DEFAULT_STYLE: OutputStyle = {name: 'default', description: 'No added style', source: 'builtin', instructions: ''}

const BUILT_IN_STYLES: readonly OutputStyle[] = [
  DEFAULT_STYLE,
  {
    name: 'concise',
    description: 'Gives the result first, in as few words as will do',
    source: 'builtin',
    instructions:
      'Give the result first, in as few words as will do. Leave out preambles and recaps, but never a failure or a risk.',
  },
  {
    name: 'explanatory',
    description: 'Explains the reasons and trade-offs behind each change',
    source: 'builtin',
    instructions:
      'Do the task, and teach as you go. With each change that matters, explain in two or three sentences why you ' +
      'chose it, what you weighed it against, and how it fits this codebase. Skip what any programmer knows.',
  },
  {
    name: 'learning',
    description: 'Leaves small, instructive pieces for you to write',
    source: 'builtin',
    instructions:
      'The user wants to learn by doing. Write the routine parts yourself. Where a few lines hold a real design ' +
      'decision, leave one TODO(human) comment in their place, say what they must do and what to weigh, and stop ' +
      'until the user has written them. Then review what they wrote.',
  },
]

/** One style for each name; a file replaces a built-in style. */
export function listOutputStyles(project: Project): {styles: OutputStyle[]; problems: string[]} {
  const {definitions, problems} = loadDefinitions(project, 'output-styles')
  const written = definitions.map((definition): OutputStyle => {
    const {name, source, file, body} = definition
    return {name, description: summaryOf(definition), source, file, instructions: body}
  })
  const styles = [...written, ...BUILT_IN_STYLES].filter(
    (style, index, all) => all.findIndex(({name}) => name.toLowerCase() === style.name.toLowerCase()) === index,
  )
  return {styles, problems}
}

/** By its name or its file's, in any letter case. `none` and `off` are the default style. */
export function findOutputStyle(project: Project, name: string): OutputStyle {
  const wanted = name.trim().toLowerCase()
  if (['default', 'none', 'off'].includes(wanted)) return DEFAULT_STYLE
  const {styles, problems} = listOutputStyles(project)
  const style =
    styles.find((candidate) => candidate.name.toLowerCase() === wanted) ??
    styles.find((candidate) => candidate.source === 'plugin' && candidate.name.toLowerCase().endsWith(`:${wanted}`)) ??
    styles.find(({file}) => file?.toLowerCase().endsWith(`/${wanted}.md`))
  if (style) return style
  const names = styles.map((candidate) => candidate.name).join(', ')
  throw new UsageError([`There is no output style "${name}". Choose one of: ${names}.`, ...problems].join('\n'))
}

/** The style that a run starts with: the flag's, else the setting's. */
export function configuredOutputStyle(project: Project, flagValue?: string): OutputStyle {
  if (flagValue !== undefined) return findOutputStyle(project, flagValue)
  const {value: name, layer} = project.settings.find(STARTING_STYLE) ?? {}
  if (!name || !layer) return DEFAULT_STYLE
  try {
    return findOutputStyle(project, name)
  } catch (error) {
    // Safe mode is the way out of a broken set-up, and does not read the style files.
    if (project.safeMode) return DEFAULT_STYLE
    throw error instanceof UsageError ? settingError(layer, STARTING_STYLE, error.message) : error
  }
}

/** The style is a fact and not part of the system prompt, so that changing it keeps the prompt cache. */
export function outputStyleExtension(project: Project, flagValue: string | undefined): Extension {
  const configured = configuredOutputStyle(project, flagValue)
  return {
    facts(state: ToolState) {
      const {name, instructions} = state.get<OutputStyle>(OUTPUT_STYLE) ?? configured
      return {'output style': instructions ? `Answer in the "${name}" output style:\n\n${instructions}` : undefined}
    },
  }
}

/** Writes a style for the user to edit, and returns its path. */
export function createOutputStyle(
  project: Project,
  name: string,
  {description = `The ${name} style`, personal = false}: {description?: string; personal?: boolean},
): string {
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u.test(name))
    throw new UsageError(`"${name}" cannot name a style. Use up to 64 letters, digits, - and _.`)
  if (/^(default|none|off|list)$/i.test(name))
    throw new UsageError(`"${name}" means something else to /output-style. Choose another name.`)
  const folder = personal ? project.host.places.claudeHome : path.join(project.workspace.projectRoot, '.claude')
  const file = path.join(folder, 'output-styles', `${name}.md`)
  if (statOf(file)) throw new UsageError(`${file} exists already. Edit it, or choose another name.`)
  const body = 'Answer in short, plain sentences. Say what you did, then what is left to do.'
  writeAtomically(file, `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${body}\n`, {
    shared: true,
  })
  return file
}
