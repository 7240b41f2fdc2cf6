import path from 'node:path'
import {parseJsonObject} from '../../config/json-file.js'
import {messageOf, UsageError} from '../../core/errors.js'
import {compactJson, jsonTextIn} from '../../core/json-reply.js'
import {readUserFile} from '../../platform/files.js'
import {compileSchema} from './json-schema.js'

const MAX_ERRORS_SHOWN = 20

export interface OutputSchema {
  /** Tells the model what its last reply must be. */
  instruction: string
  read(reply: string): {value: unknown; json: string} | {problem: string}
}

/** `source` is a file, or the schema itself. */
export function loadOutputSchema(source: string, cwd = '.'): OutputSchema {
  const inline = source.trimStart().startsWith('{')
  const name = inline ? '--json-schema' : source
  const text = inline ? source : readUserFile(path.resolve(cwd, source))
  if (text === undefined) throw new UsageError(`--json-schema: there is no file ${source}. Check the path.`)
  if (text.trim() === '') throw new UsageError(`${name} is empty, so it would check nothing. Write the schema in it.`)
  const schema = parseJsonObject(text, name)
  let validate: ReturnType<typeof compileSchema>
  try {
    validate = compileSchema(schema)
  } catch (error) {
    throw new UsageError(`${name} is not a usable JSON Schema: ${messageOf(error)}. Fix the schema.`)
  }
  return {
    instruction: `Your last reply must be one JSON value and nothing else, valid under this JSON Schema:\n${JSON.stringify(schema)}`,
    read(reply) {
      const json = jsonTextIn(reply)
      if (json === undefined) return {problem: '- the reply is not JSON'}
      const value: unknown = JSON.parse(json)
      const faults = validate(value).slice(0, MAX_ERRORS_SHOWN)
      return faults.length === 0
        ? {value, json: compactJson(json)}
        : {problem: faults.map((fault) => `- ${fault}`).join('\n')}
    },
  }
}
