import {UsageError} from '../../core/errors.js'
import {oneLine} from '../../core/text.js'
import {qualifiedName} from './names.js'
import type {Server} from './server.js'

export interface ServerPrompt {
  /** `mcp__<server>__<prompt>`. */
  name: string
  description: string
  usage: string
  /** The prompt's text, for arguments given in order or as `name=value`. */
  expand(words: string[], signal: AbortSignal): Promise<string>
}

type Parameter = {name: string; required?: boolean}

/** Words left over go to the last free parameter, so that a sentence needs no quotes. */
function bind(parameters: Parameter[], words: string[], usage: string): Record<string, string> {
  const values = new Map<string, string>()
  const positional: string[] = []
  for (const word of words) {
    const named = parameters.find(({name}) => word.startsWith(`${name}=`))
    if (named) values.set(named.name, word.slice(named.name.length + 1))
    else positional.push(word)
  }
  const free = parameters.filter(({name}) => !values.has(name))
  if (free.length === 0 && positional.length > 0) throw new UsageError(`Too many arguments. Usage: ${usage}`)
  for (const [index, {name}] of free.slice(0, positional.length).entries())
    values.set(name, positional.slice(index, index === free.length - 1 ? undefined : index + 1).join(' '))
  const missing = parameters.find(({name, required}) => required && !values.has(name))
  if (missing) throw new UsageError(`"${missing.name}" is missing. Usage: ${usage}`)
  return Object.fromEntries(values)
}

export function promptsOf(server: Server): ServerPrompt[] {
  const taken = new Set<string>()
  return server.prompts.map(({name: own, description, arguments: parameters = []}) => {
    const name = qualifiedName(server.label, own, taken)
    const usage = parameters.map(({name, required}) => (required ? `<${name}>` : `[${name}]`)).join(' ')
    return {
      name,
      description: oneLine(description ?? `A prompt of ${server.name}`, 200),
      usage,
      async expand(words, signal) {
        const request = {name: own, arguments: bind(parameters, words, `/${name} ${usage}`.trim())}
        const {messages} = await server.request((client, options) => client.getPrompt(request, options), signal)
        const {contentPart} = await import('./tools/content.js')
        const texts = messages.map(({role, content}) => {
          const part = contentPart(content)
          return `${role === 'assistant' ? 'Assistant: ' : ''}${typeof part === 'string' ? part : '[image left out]'}`
        })
        return texts.join('\n\n').toWellFormed()
      },
    }
  })
}
