// A command's flags and arguments as a tool's schema, and a call's input as its command line.
import type {Command} from '@oclif/core'
import type {JsonObject} from '../../core/json.js'

type Input = Command.Flag.Cached | Command.Arg.Cached

/** The further words of a command that is not strict. */
const REST: Command.Arg.Cached = {name: 'rest', description: 'Further arguments', multiple: true}

/** Each input under its name in the schema. `--json` and hidden flags are for people and scripts. */
function inputsOf({flags = {}, args = {}, strict, enableJsonFlag}: Command.Loadable) {
  const named = Object.entries(flags).filter(([name, {hidden}]) => !hidden && !(enableJsonFlag && name === 'json'))
  const listed = Object.values(args)
  const positional = strict === false && !listed.at(-1)?.multiple ? [...listed, REST] : listed
  const keyOf = ({name}: Input): string => (Object.hasOwn(flags, name) ? `${name}_argument` : name)
  return {flags: named, args: positional.map((arg) => [keyOf(arg), arg] as const)}
}

/** A manifest does not say which options are numbers, so only a default can tell. */
function propertyOf(input: Input): JsonObject {
  const {type, summary, description, options, multiple, default: fallback} = input as Record<string, unknown>
  const one =
    type === 'boolean' || typeof fallback === 'boolean'
      ? {type: 'boolean'}
      : {type: typeof fallback === 'number' ? 'number' : 'string', ...(Array.isArray(options) && {enum: options})}
  const usual = fallback === undefined || fallback === false ? '' : `(default: ${JSON.stringify(fallback)})`
  const text = [summary, description, usual].filter(Boolean).join(' ')
  return {...(multiple ? {type: 'array', items: one} : one), ...(text && {description: text})}
}

export function schemaOf(command: Command.Loadable): JsonObject {
  const {flags, args} = inputsOf(command)
  const inputs: (readonly [string, Input])[] = [...args, ...flags]
  const required = inputs.flatMap(([name, input]) => (input.required && !('default' in input) ? name : []))
  return {
    type: 'object',
    properties: Object.fromEntries(inputs.map(([name, input]) => [name, propertyOf(input)])),
    ...(required.length > 0 && {required}),
    additionalProperties: false,
  }
}

/** A value stays a value however it looks: a flag's is joined to its name, and the arguments follow `--`. */
export function argvOf(command: Command.Loadable, input: JsonObject): string[] {
  const {flags, args} = inputsOf(command)
  const words = flags.flatMap(([name, flag]) => {
    const value = input[name]
    if (value === undefined) return []
    if (flag.type !== 'boolean') return [value].flat().map((each) => `--${name}=${each}`)
    return value ? `--${name}` : flag.allowNo ? `--no-${name}` : []
  })
  const last = args.findLastIndex(([name]) => input[name] !== undefined)
  const positional = args.slice(0, last + 1).flatMap(([name, arg]) => {
    const value = input[name] ?? (arg as {default?: unknown}).default
    if (value === undefined) throw new Error(`"${args[last]?.[0]}" can be given only together with "${name}".`)
    return [value].flat().map(String)
  })
  return positional.length > 0 ? [...words, '--', ...positional] : words
}
