import {Ajv, type AnySchema, type ErrorObject} from 'ajv'
import {Ajv2019} from 'ajv/dist/2019.js'
import {Ajv2020} from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import {parseJsonObject} from '../../config/json-file.js'
import {messageOf, UsageError} from '../../core/errors.js'
import type {JsonObject} from '../../core/json.js'
import {compactJson, jsonTextIn} from '../../core/json-reply.js'
import {readUserFile} from '../../platform/files.js'

const MAX_ERRORS_SHOWN = 20

export interface OutputSchema {
  /** Tells the model what its last reply must be. */
  instruction: string
  read(reply: string): {value: unknown; json: string} | {problem: string}
}

function compile({$schema, $async, ...schema}: JsonObject): ReturnType<Ajv['compile']> {
  const options = {allErrors: true, strict: false, logger: false} as const
  const draft = String($schema ?? '')
  const using = (ajv: Ajv): ReturnType<Ajv['compile']> => addFormats.default(ajv).compile(schema as AnySchema)
  if (/draft-0[67]/.test(draft)) return using(new Ajv(options))
  if (draft.includes('2019-09')) return using(new Ajv2019(options))
  if (draft.includes('2020-12')) return using(new Ajv2020(options))
  if (draft !== '') throw new Error(`"$schema" names ${draft}, and only drafts 7 and 2020-12 are read`)
  try {
    return using(new Ajv2020(options))
  } catch {
    // Without "$schema", a list under "items" can only mean draft 7.
    return using(new Ajv(options))
  }
}

function describe({instancePath, message, params}: ErrorObject): string {
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues
  return `- ${instancePath || '/'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`
}

/** `source` is a file, or the schema itself. */
export function loadOutputSchema(source: string): OutputSchema {
  const inline = source.trimStart().startsWith('{')
  const name = inline ? '--json-schema' : source
  const text = inline ? source : readUserFile(source)
  if (text === undefined) throw new UsageError(`--json-schema: there is no file ${source}. Check the path.`)
  if (text.trim() === '') throw new UsageError(`${name} is empty, so it would check nothing. Write the schema in it.`)
  const schema = parseJsonObject(text, name)
  let validate: ReturnType<typeof compile>
  try {
    validate = compile(schema)
  } catch (error) {
    throw new UsageError(`${name} is not a usable JSON Schema: ${messageOf(error)}. Fix the schema.`)
  }
  return {
    instruction: `Your last reply must be one JSON value and nothing else, valid under this JSON Schema:\n${JSON.stringify(schema)}`,
    read(reply) {
      const json = jsonTextIn(reply)
      if (json === undefined) return {problem: '- the reply is not JSON'}
      const value: unknown = JSON.parse(json)
      return validate(value)
        ? {value, json: compactJson(json)}
        : {problem: (validate.errors ?? []).slice(0, MAX_ERRORS_SHOWN).map(describe).join('\n')}
    },
  }
}
