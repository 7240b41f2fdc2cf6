import {type Definition, loadDefinitions, summaryOf} from '../../config/definitions.js'
import {booleanField, stringField} from '../../config/frontmatter.js'
import type {Project} from '../../config/project.js'
import type {SlashCommand} from '../../engine/commands/types.js'

/** Macros and skills, in the groups that have a rank of their own. */
export interface MarkdownCommands {
  project: SlashCommand[]
  user: SlashCommand[]
  plugin: SlashCommand[]
  skills: SlashCommand[]
  /** The macros and skills of a project that is not trusted. */
  untrusted: SlashCommand[]
  problems: string[]
}

const typeable = (name: string): string => name.replace(/\s+/g, '-')

function commandOf(definition: Definition, isSkill: boolean): SlashCommand {
  const {name, fields, file, plugin} = definition
  const ownName = isSkill ? stringField(fields, 'name') : undefined
  return {
    name: typeable(name),
    aliases: ownName ? [typeable(ownName)] : [],
    description: summaryOf(definition),
    usage: stringField(fields, 'argument-hint'),
    kind: 'prompt',
    category: isSkill ? 'Skills' : 'Custom',
    source: isSkill ? 'skill' : definition.source,
    plugin,
    file,
    load: async () => (await import('./expand.js')).macroHandler(definition, isSkill),
  }
}

export function markdownCommands(project: Project): MarkdownCommands {
  const groups: MarkdownCommands = {project: [], user: [], plugin: [], skills: [], untrusted: [], problems: []}
  for (const kind of ['commands', 'skills'] as const) {
    const {definitions, problems} = loadDefinitions(project, kind)
    // The skills' own loader warns of broken skills.
    if (kind === 'commands') groups.problems.push(...problems)
    for (const definition of definitions) {
      const {trusted, source, fields} = definition
      if (booleanField(fields, 'user-invocable') === false) continue
      const group = kind === 'skills' || source === 'builtin' ? 'skills' : source
      groups[trusted ? group : 'untrusted'].push(commandOf(definition, kind === 'skills'))
    }
  }
  return groups
}
