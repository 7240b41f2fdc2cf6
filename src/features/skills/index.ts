import type {Feature} from '../../engine/registry.js'
import {skillListing} from './listing.js'
import {skillsOf} from './service.js'
import {skillTools} from './tools.js'

export {loadSkills} from './catalog.js'

export const skills: Feature = {
  name: 'skills',
  commands: () => import('./commands.js'),
  tools: skillTools,
  // The listing is a fact and not part of the system prompt, so that a new skill keeps the prompt cache.
  join: (conversation) => ({facts: () => ({skills: skillListing(conversation.use(skillsOf).forModel())})}),
}
