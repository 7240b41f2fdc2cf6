import type {Feature} from '../../engine/registry.js'
import {shellsOf} from './service.js'
import {shellTools} from './tools.js'
import {folderTracker, workingFolder} from './working-folder.js'

export {runUserCommand} from './user-command.js'
export {shellsOf, workingFolder}

export const shell: Feature = {
  name: 'shell',
  commands: () => import('./commands.js'),
  tools: shellTools,
  join(conversation) {
    conversation.use(folderTracker)(conversation.project.workspace.cwd)
    return {news: () => conversation.use(shellsOf).takeNews(), close: () => conversation.use(shellsOf).close()}
  },
}
