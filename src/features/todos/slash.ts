import {TODOS, type Todo} from '../../core/tool.js'
import {expectNoArguments, type SlashCall, type SlashOutcome} from '../../engine/commands/index.js'
import {describeTodo} from './tools.js'

export function todos({args, conversation}: SlashCall): SlashOutcome {
  expectNoArguments('todos', args)
  const list = conversation.session.state.get<Todo[]>(TODOS) ?? []
  if (list.length === 0) return {text: 'No todos. The agent keeps a list when a task has several steps.'}
  const done = list.filter(({status}) => status === 'completed').length
  return {text: [...list.map(describeTodo), `${done} of ${list.length} done`].join('\n')}
}
