import path from 'node:path'
import {denialsOf, describeUnenforced} from '../../config/definitions.js'
import {listField} from '../../config/frontmatter.js'
import {fillPlaceholders} from '../../config/placeholders.js'
import {CcError} from '../../core/errors.js'
import type {ToolContext, ToolOutput} from '../../core/tool.js'
import type {CallContext} from '../../engine/registry.js'
import {listFolder, readUserFile, resolveLinks} from '../../platform/files.js'
import {isInside} from '../../platform/paths.js'
import {findSkill, type Skill} from './catalog.js'
import {describeSkills} from './listing.js'

const MAX_SKILL_FILE_BYTES = 256 * 1024
const MAX_SKILLS_LISTED = 50

const INLINE_SHELL = /(^|\s)!`[^`]|^```!/m

const onlyForUser = (name: string): Error => new CcError(`Only the user may start this skill, by typing /${name}.`)

function instructionsOf({definition}: Skill, args: string, projectRoot: string): string {
  const {file, fields, body} = definition
  const folder = path.dirname(file)
  const variables = {
    CLAUDE_SKILL_DIR: folder,
    CLAUDE_PROJECT_DIR: projectRoot,
    ...definition.pluginVariables,
  }
  const notes = [
    listFolder(folder).length > 1 && `Its files are in ${folder}; read one by passing its path there as "file".`,
    INLINE_SHELL.test(body) && 'Commands marked with ! have not been run: run those that you need with run_shell.',
  ]
  const text = fillPlaceholders(body, {args, names: listField(fields, 'arguments')?.join(' ').split(/\s+/), variables})
  return [['Follow this skill.', ...notes].filter(Boolean).join(' '), text].join('\n\n')
}

/** A personal skill's folder is outside the roots, where read_file would have to ask. */
function fileOf({name, definition, forModel}: Skill, written: string, {mayRead}: ToolContext): string {
  const folder = resolveLinks(path.dirname(definition.file))
  const file = resolveLinks(path.resolve(folder, written))
  if (!isInside(folder, file)) throw new CcError(`${written} is not in the folder of the skill ${name}. Use read_file.`)
  if (!forModel && file === resolveLinks(definition.file)) throw onlyForUser(name)
  if (!mayRead(file)) throw new CcError(`A read rule or the credential guard covers ${written}, so it was not read.`)
  const text = readUserFile(file, MAX_SKILL_FILE_BYTES)
  if (text?.includes('\0')) throw new CcError(`${file} is not text. Use read_file.`)
  if (text !== undefined) return text
  const names = listFolder(folder).map((entry) => entry.name)
  throw new CcError(`The skill ${name} has no file ${written}. Its folder holds: ${names.join(', ')}.`)
}

export function runSkill(
  skills: Skill[],
  {name, args = '', file}: {name: string; args?: string; file?: string},
  context: CallContext,
): ToolOutput {
  const skill = findSkill(skills, name)
  if (!skill) throw new CcError(`There is no skill "${name}". Find one with list_skills.`)
  if (file) return {text: fileOf(skill, file, context)}
  if (!skill.forModel) throw onlyForUser(skill.name)
  if (!context.mayRead(skill.definition.file)) throw new CcError(`A read rule covers the skill ${skill.name}.`)
  context.conversation.adoptHooks(skill.definition, context)
  for (const text of describeUnenforced(skill.definition)) context.emit({type: 'warning', text})
  context.conversation.denyForTurn(denialsOf(skill.definition))
  return {text: instructionsOf(skill, args, context.workspace.projectRoot)}
}

async function search(skills: Skill[], query: string): Promise<Skill[]> {
  const {default: MiniSearch} = await import('minisearch')
  const index = new MiniSearch({fields: ['name', 'description']})
  index.addAll(skills.map(({name, description}, id) => ({id, name, description})))
  const ranked = index.search(query, {prefix: true, boost: {name: 2}}).flatMap(({id}) => skills[id] ?? [])
  // Languages without spaces match only as part of a longer term.
  return [...new Set([...ranked, ...skills.filter(({description}) => description.includes(query))])]
}

export async function listSkills(offered: Skill[], query: string): Promise<ToolOutput> {
  const found = query ? await search(offered, query) : offered
  if (found.length === 0) return {text: 'No skill matches. Leave out the query to list them all.'}
  const rest = found.slice(MAX_SKILLS_LISTED).map(({name}) => name)
  const more = rest.length > 0 ? `\nAnd ${rest.length} more, which a query describes: ${rest.join(' ')}` : ''
  return {text: describeSkills(found.slice(0, MAX_SKILLS_LISTED)) + more}
}
