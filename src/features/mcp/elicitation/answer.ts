// Answers a server that asks the person for something in the middle of a call.
import type {ElicitRequestFormParams, ElicitRequestParams, ElicitResult} from '@modelcontextprotocol/client'
import type {Env} from '../../../core/host.js'
import {clip} from '../../../core/text.js'
import {openInBrowser} from '../../../platform/browser.js'
import type {Definition} from '../config/definition.js'
import {type Ask, askField, type Field, titleOf, type Value} from './field.js'

const MAX_QUESTION_LENGTH = 1000

type Content = Map<string, Value>

const accepted = (content: Content): ElicitResult => ({action: 'accept', content: Object.fromEntries(content)})
const refused = (choice: string | undefined): ElicitResult => ({action: choice === 'Decline' ? 'decline' : 'cancel'})

async function choose(ask: Ask, text: string, labels: string[]): Promise<string | undefined> {
  return (await ask({text, choices: labels.map((label) => ({label}))}))[0]
}

function fieldsOf({requestedSchema: {properties, required = []}}: ElicitRequestFormParams): Field[] {
  return Object.entries(properties).map(([name, schema]) => ({name, schema, required: required.includes(name)}))
}

/** The person sees all of `content` before any of it is sent. */
async function fillIn(fields: Field[], content: Content, server: string, ask: Ask): Promise<ElicitResult> {
  for (const field of fields) {
    const value = await askField(field, content.get(field.name), ask)
    if (value !== undefined) content.set(field.name, value)
    else if (field.required) return {action: 'cancel'}
  }
  const lines = fields
    .filter(({name}) => content.has(name))
    .map((field) => `${titleOf(field)}: ${content.get(field.name)}`)
  const choice = await choose(ask, [`Send this to "${server}"?`, ...lines].join('\n'), ['Send', 'Change it', 'Decline'])
  if (choice === 'Change it') return fillIn(fields, content, server, ask)
  return choice === 'Send' ? accepted(content) : refused(choice)
}

async function visit(url: string, question: string, ask: Ask, env: Env): Promise<ElicitResult> {
  const {href, protocol} = new URL(url)
  if (!/^https?:$/.test(protocol)) return {action: 'decline'}
  const choice = await choose(ask, `${question}\nIt wants you to visit ${href}`, ['Decline', 'Open it in the browser'])
  if (choice === undefined || choice === 'Decline') return refused(choice)
  openInBrowser(href, env)
  return {action: 'accept'}
}

/** A question may be a server's last check before it does harm, so only a person or the server's entry accepts one. */
export async function answerServer(
  request: ElicitRequestParams,
  {name, acceptsDefaults}: Definition,
  ask: Ask,
  env: Env,
): Promise<ElicitResult> {
  const question = `The MCP server "${name}" asks: ${clip(request.message, MAX_QUESTION_LENGTH)}`
  if (request.mode === 'url') return visit(request.url, question, ask, env)
  const fields = fieldsOf(request)
  const content: Content = new Map()
  for (const field of fields) if (field.schema.default !== undefined) content.set(field.name, field.schema.default)
  if (acceptsDefaults && content.size > 0 && fields.every((field) => !field.required || content.has(field.name)))
    return accepted(content)
  const choice = await choose(ask, question, fields.length > 0 ? ['Answer', 'Decline'] : ['Decline', 'Accept'])
  if (choice === 'Answer') return fillIn(fields, content, name, ask)
  return choice === 'Accept' ? accepted(content) : refused(choice)
}
