import type {Conversation} from '../../engine/conversation.js'
import type {Feature} from '../../engine/registry.js'
import {shellsOf} from '../shell/index.js'
import {Locator} from './locator.js'
import {fileTools} from './tools.js'

export function locatorOf(conversation: Conversation): Locator {
  return new Locator(conversation.project.host.places.home, (file) => conversation.use(shellsOf).isOutputFile(file))
}

export const files: Feature = {name: 'files', tools: (conversation) => fileTools(conversation.use(locatorOf))}
