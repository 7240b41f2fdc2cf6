import type {Project} from '../../config/project.js'
import type {Extension} from '../../core/extension.js'
import {oncePerText} from '../../core/once.js'
import {oneLine} from '../../core/text.js'
import {listAgentTypes} from '../../engine/agent/index.js'

/** The most that the list of sub-agent types adds to a conversation. */
const MAX_LISTING_LENGTH = 6000

/** Tells the model of the user's own types; the tool's description names the built-in ones. */
export function agentTypesExtension(project: Project, warn: (text: string) => void): Extension {
  const warnOnce = oncePerText(warn)
  return {
    facts() {
      const {types, problems} = listAgentTypes(project)
      for (const problem of problems) warnOnce(problem)
      const own = types.filter(({source}) => source !== 'builtin')
      const share = Math.max(20, Math.floor(MAX_LISTING_LENGTH / own.length))
      const lines = own.map(
        ({name, description}) => `- ${oneLine(`${name}: ${description}`, Math.max(share, name.length + 2))}`,
      )
      return {'sub-agent types': own.length > 0 ? ['More types for spawn_sub_agent:', ...lines].join('\n') : undefined}
    },
  }
}
