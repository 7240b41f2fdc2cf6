import {CcError} from '../../core/errors.js'
import {plural} from '../../core/text.js'
import {TODOS, type Todo} from '../../core/tool.js'
import {BOOLEAN, listOf, object, oneOf, STRING} from '../../core/tool-schema.js'
import {featureTool} from '../../engine/registry.js'

const MARKS: Record<Todo['status'], string> = {pending: '[ ]', in_progress: '[>]', completed: '[x]'}

export const describeTodo = ({status, content}: Todo): string => `${MARKS[status]} ${content}`

export const todoWrite = featureTool({
  name: 'todo_write',
  description:
    'Replace your task list. Use it for work of several steps; mark a task completed only once it is checked.',
  schema: object({todos: listOf(object({content: STRING, status: oneOf('pending', 'in_progress', 'completed')}))}),
  summary: 'Keeps the task list that `/todos` shows',
  claudeName: 'TodoWrite',
  display: {kind: 'think', showsOutput: true, plan: ({todos}) => todos},
  effects: () => [],
  subject: ({todos}) => todos.find(({status}) => status === 'in_progress')?.content ?? plural(todos.length, 'task'),
  async run({todos}, {state}) {
    const oldTodos = state.get<Todo[]>(TODOS) ?? []
    state.set(TODOS, todos)
    const text = todos.map(describeTodo).join('\n')
    return {text: text || 'The task list is empty.', hookResponse: {oldTodos, newTodos: todos}}
  },
})

export const askUserQuestion = featureTool({
  name: 'ask_user_question',
  description: 'Ask the user about a choice that only they can make. They may type an answer that is not an option.',
  schema: object({question: STRING}, {options: listOf(STRING), multiple: BOOLEAN}),
  summary: "Asks you; in a headless run, offered only with the SDK's `canUseTool`",
  claudeName: 'AskUserQuestion',
  needsUser: true,
  display: {showsOutput: true},
  effects: () => [],
  subject: ({question}) => question,
  async run({question, options, multiple}, {approver, signal}) {
    if (!approver) throw new CcError('There is nobody to ask. Make a sensible choice, and say which you made.')
    const choices = options?.length ? options.map((label) => ({label})) : undefined
    const answers = await approver.ask({text: question, choices, multiple, allowOther: true}, signal)
    if (answers.length === 0) return {text: 'The user declined to answer.'}
    return {text: `The user answered: ${answers.join('; ')}`, quotesUser: true}
  },
})
