import path from 'node:path'
import type {Project} from '../../config/project.js'
import {UsageError} from '../../core/errors.js'
import {splitToolList} from '../../core/tool-names.js'
import {statOf, writeAtomically} from '../../platform/files.js'

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}(?::[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}){0,4}$/u

export interface Scaffold {
  description?: string
  tools?: string
  model?: string
  personal?: boolean
}

/** Writes a sub-agent definition for the user to edit, and returns its path. `a:b` is `agents/a/b.md`. */
export function createAgentFile(project: Project, name: string, scaffold: Scaffold): string {
  if (!NAME.test(name))
    throw new UsageError(`"${name}" cannot name a sub-agent. Use letters, digits, - and _, with : between folders.`)
  const tools = splitToolList(scaffold.tools ?? '')
  const known = project.catalog.tools
  const unknown = tools.find((entry) => !entry.startsWith('mcp__') && !known.find(entry))
  if (unknown)
    throw new UsageError(`There is no tool "${unknown}". Choose from: ${known.all.map(({name}) => name).join(', ')}.`)
  const folder = scaffold.personal
    ? project.host.places.claudeHome
    : path.join(project.workspace.projectRoot, '.claude')
  const file = `${path.join(folder, 'agents', ...name.split(':'))}.md`
  if (statOf(file)) throw new UsageError(`${file} exists already. Edit it, or choose another name.`)
  const description = scaffold.description ?? `Use for ${name} tasks`
  const lines = [
    '---',
    // Claude Code needs the field, and takes no colon in it.
    `name: ${name.replaceAll(':', '-')}`,
    `description: ${JSON.stringify(description)}`,
    ...(tools.length > 0 ? [`tools: ${tools.join(', ')}`] : []),
    ...(scaffold.model ? [`model: ${JSON.stringify(scaffold.model)}`] : []),
    '---',
    '',
    `Your job: ${description}`,
    '',
    'Read the code concerned before you judge it. Report what you found, most important first, with file paths and line numbers.',
    '',
  ]
  writeAtomically(file, lines.join('\n'), {shared: true})
  return file
}
