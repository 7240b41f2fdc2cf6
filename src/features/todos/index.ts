import type {Feature} from '../../engine/registry.js'
import {askUserQuestion, todoWrite} from './tools.js'

export const todos: Feature = {
  name: 'todos',
  commands: () => import('./commands.js'),
  tools: [todoWrite, askUserQuestion],
}
