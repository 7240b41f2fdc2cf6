// Asks for one field of a server's form.
import type {ElicitResult, PrimitiveSchemaDefinition} from '@modelcontextprotocol/client'
import {CfWorkerJsonSchemaValidator} from '@modelcontextprotocol/client/validators/cf-worker'
import type {Question} from '../../../core/approver.js'
import {oneLine} from '../../../core/text.js'

export type Value = NonNullable<ElicitResult['content']>[string]
export type Ask = (question: Question) => Promise<string[]>

export interface Field {
  name: string
  schema: PrimitiveSchemaDefinition
  required: boolean
}

interface Option {
  label: string
  value: string | boolean
}

const LEAVE_OUT = '(leave it out)'
/** A program that answers in a person's place may give the same wrong answer for ever. */
const MAX_TRIES = 5

export const titleOf = ({name, schema}: Field): string => oneLine(schema.title ?? name, 100)

function optionsOf(schema: PrimitiveSchemaDefinition): Option[] | undefined {
  if (schema.type === 'boolean')
    return [
      {label: 'No', value: false},
      {label: 'Yes', value: true},
    ]
  const list = schema.type === 'array' ? schema.items : schema
  const names = (list as {enumNames?: string[]}).enumNames
  if ('enum' in list) return list.enum.map((value, at) => ({label: names?.[at] ?? value, value}))
  const titled = 'oneOf' in list ? list.oneOf : 'anyOf' in list ? list.anyOf : undefined
  return titled?.map(({title, const: value}) => ({label: title, value}))
}

/** Undefined if the person gives nothing. */
async function askOnce(field: Field, text: string, usual: Value | undefined, ask: Ask): Promise<Value | undefined> {
  const {schema, required} = field
  const options = optionsOf(schema)
  if (!options) {
    const [typed] = await ask({text})
    if (!typed) return undefined
    return schema.type !== 'string' && Number.isFinite(Number(typed)) ? Number(typed) : typed
  }
  const multiple = schema.type === 'array'
  const labels = options
    .toSorted((a, b) => Number(b.value === usual) - Number(a.value === usual))
    .map(({label}) => label)
  if (!multiple && !required && usual === undefined) labels.unshift(LEAVE_OUT)
  const picked = await ask({text, choices: labels.map((label) => ({label})), multiple})
  const values = options.filter(({label}) => picked.includes(label)).map(({value}) => value)
  return multiple && values.length > 0 ? values.map(String) : values[0]
}

/** Asks until the answer fits the field's schema. No answer means `usual`. */
export async function askField(field: Field, usual: Value | undefined, ask: Ask): Promise<Value | undefined> {
  const {schema, required} = field
  const validate = new CfWorkerJsonSchemaValidator().getValidator(structuredClone(schema))
  const hint = usual === undefined ? (required ? 'required' : 'optional') : `default: ${usual}`
  const text = `${titleOf(field)} (${hint})${schema.description ? `: ${oneLine(schema.description, 300)}` : ''}`
  let complaint = ''
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const value = await askOnce(field, complaint + text, usual, ask)
    if (value === undefined) return usual
    const {valid, errorMessage = ''} = validate(value)
    if (valid) return value
    complaint = `That does not fit. ${errorMessage.replace(/#\S*: /g, '')}\n`
  }
  return undefined
}
