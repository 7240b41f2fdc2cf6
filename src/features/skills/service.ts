import type {Settings} from '../../config/settings.js'
import type {Conversation} from '../../engine/conversation.js'
import {loadSkills, type Skill} from './catalog.js'

/** A conversation's skills. They are read again whenever the project is, which is when its trust is judged again too. */
export function skillsOf({project, warn}: Conversation): {all(): Skill[]; forModel(): Skill[]} {
  let loaded: {settings: Settings; skills: Skill[]; problems: string[]} | undefined
  const all = (): Skill[] => {
    if (loaded?.settings !== project.settings) {
      const known = loaded?.problems ?? []
      loaded = {settings: project.settings, ...loadSkills(project)}
      for (const problem of loaded.problems) if (!known.includes(problem)) warn(problem)
    }
    return loaded.skills
  }
  return {all, forModel: () => all().filter(({forModel}) => forModel)}
}
