import {createHash} from 'node:crypto'
import {parseLooseJson} from '../../config/json-file.js'
import {messageOf, UsageError} from '../../core/errors.js'
import {isJsonObject} from '../../core/json.js'
import {readUserFile} from '../../platform/files.js'

const MAX_TASKS = 10_000
const SHAPE = '{"id": "…", "prompt": "…", "verify": "…"}, where only "prompt" is needed'

export interface Task {
  id: string
  prompt: string
  /** In place of --verify. */
  verify?: string
  /** Changes with what the task asks, so that an edited task is not taken for done. */
  digest: string
}

function parsedLine(line: string): unknown {
  try {
    return parseLooseJson(line.replace(/,\s*$/, ''), 'the line')
  } catch (error) {
    throw new Error(messageOf(error).replace(/^the line:1: (.*)\. Fix that line\.$/, '$1'))
  }
}

function taskOf(value: unknown): Omit<Task, 'id'> & {id?: string} {
  const fields = isJsonObject(value) ? Object.entries(value) : [['prompt', value] as const]
  const {id, prompt, verify, ...others} = Object.fromEntries(fields.map(([key, field]) => [key.toLowerCase(), field]))
  const isText = (field: unknown): field is string => typeof field === 'string' && field.trim() !== ''
  const [unknown] = Object.keys(others)
  // A misspelt "verify" would let unchecked work pass.
  if (unknown !== undefined) throw new Error(`"${unknown}" is not a field of a task`)
  if (!isText(prompt)) throw new Error('there is no "prompt"')
  if (verify !== undefined && !isText(verify)) throw new Error('"verify" is not a command')
  if (id !== undefined && !isText(id) && typeof id !== 'number') throw new Error('"id" is neither text nor a number')
  const digest = createHash('sha256')
    .update(JSON.stringify([prompt, verify]))
    .digest('hex')
    .slice(0, 12)
  return {id: id?.toString(), prompt, verify, digest}
}

/** Every line is checked before any task runs. A task without an id is named after its digest. */
export function readTasks(file: string): Task[] {
  const text = readUserFile(file)
  if (text === undefined) throw new UsageError(`There is no file ${file}. Check the path.`)
  const tasks = new Map<string, Task>()
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries())
    try {
      const value = line.trimStart().startsWith('#') ? undefined : parsedLine(line.trim())
      if (value === undefined) continue
      const task = taskOf(value)
      const id = task.id ?? task.digest
      if (tasks.has(id))
        throw new Error(task.id ? `the id "${id}" is taken` : 'this repeats a task, so it needs an "id"')
      tasks.set(id, {...task, id})
    } catch (error) {
      throw new UsageError(`${file}:${index + 1}: ${messageOf(error)}. Write one task a line, as ${SHAPE}.`)
    }
  if (tasks.size === 0) throw new UsageError(`${file} holds no task. Write one a line, as ${SHAPE}.`)
  if (tasks.size > MAX_TASKS) throw new UsageError(`${file} holds over ${MAX_TASKS} tasks. Split it.`)
  return [...tasks.values()]
}

/** Shard `I/N` takes every Nth task, beginning with the Ith. */
export function shardOf(tasks: Task[], shard: string | undefined): Task[] {
  if (shard === undefined) return tasks
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(shard.replaceAll(' ', ''))?.slice(1).map(Number) ?? []
  if (index < 1 || index > count)
    throw new UsageError(`--shard takes I/N with I from 1 to N, such as 2/4, not "${shard}".`)
  return tasks.filter((_, position) => position % count === index - 1)
}
