import type {Project} from '../../config/project.js'
import type {Settings} from '../../config/settings.js'
import type {Extension} from '../../core/extension.js'
import {loadSkills, type Skill} from './catalog.js'
import {skillListing} from './listing.js'
import {skillTools} from './tools.js'

/** The listing is a fact and not part of the system prompt, so that a new skill keeps the prompt cache. */
export function skillsExtension(project: Project, warn: (text: string) => void): Extension {
  let loaded: {settings: Settings; skills: Skill[]; problems: string[]} | undefined
  // Skills are read again whenever the project is, which is when its trust is judged again too.
  const current = (): Skill[] => {
    if (loaded?.settings !== project.settings) {
      const known = loaded?.problems ?? []
      loaded = {settings: project.settings, ...loadSkills(project)}
      for (const problem of loaded.problems) if (!known.includes(problem)) warn(problem)
    }
    return loaded.skills
  }
  const tools = skillTools(current)
  return {
    tools: () => tools,
    facts: () => ({skills: skillListing(current().filter(({forModel}) => forModel))}),
  }
}
