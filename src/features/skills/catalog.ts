import {type Definition, loadDefinitions, summaryOf} from '../../config/definitions.js'
import {booleanField, stringField} from '../../config/frontmatter.js'
import type {Project} from '../../config/project.js'
import {oneLine} from '../../core/text.js'

const MAX_DESCRIPTION_CHARACTERS = 500

export interface Skill {
  name: string
  description: string
  /** False under `disable-model-invocation`: only the user may start it. */
  forModel: boolean
  definition: Definition
}

export interface Catalog {
  skills: Skill[]
  problems: string[]
}

/** One skill for each name: a project's before the user's, a plugin's and a shipped one. */
export function loadSkills(project: Project): Catalog {
  const {definitions, problems} = loadDefinitions(project, 'skills')
  const skills = new Map<string, Skill>()
  for (const definition of definitions) {
    const {name, fields} = definition
    const about = [summaryOf(definition, MAX_DESCRIPTION_CHARACTERS), stringField(fields, 'when_to_use')]
    const description = oneLine(about.filter(Boolean).join(' '), MAX_DESCRIPTION_CHARACTERS)
    const forModel = booleanField(fields, 'disable-model-invocation') !== true
    if (!skills.has(name.toLowerCase())) skills.set(name.toLowerCase(), {name, description, forModel, definition})
  }
  return {skills: [...skills.values()], problems}
}

/** By its folder's name or else its `name` field, in any letter case. */
export function findSkill(skills: readonly Skill[], written: string): Skill | undefined {
  const wanted = written.trim().replace(/^\//, '').normalize().toLowerCase()
  return (
    skills.find(({name}) => name.toLowerCase() === wanted) ??
    skills.find(({definition}) => definition.shortName?.toLowerCase() === wanted) ??
    skills.find(({definition}) => stringField(definition.fields, 'name')?.toLowerCase() === wanted)
  )
}
