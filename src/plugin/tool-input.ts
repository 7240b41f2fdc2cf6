// A command's flags and arguments as a tool's schema, and a call's input as its command line.
interface Input {
  type?: string
  summary?: string
  description?: string
  options?: readonly string[]
  default?: unknown
  required?: boolean
  multiple?: boolean
  hidden?: boolean
  allowNo?: boolean
}

/** As much of a command as this reads, from its manifest or its class. */
export interface CommandInputs {
  flags?: Record<string, Input>
  args?: Record<string, Input>
  strict?: boolean
  enableJsonFlag?: unknown
}

type Named = [name: string, input: Input]

/** The further words of a command that is not strict. */
const REST: Named = ['rest', {description: 'Further arguments', multiple: true}]

/** Each input under its name in the schema. `--json` and hidden flags are for people and scripts. */
function inputsOf({flags = {}, args = {}, strict, enableJsonFlag}: CommandInputs): {flags: Named[]; args: Named[]} {
  const listed = Object.entries(args)
  const positional = strict === false && !listed.at(-1)?.[1].multiple ? [...listed, REST] : listed
  return {
    flags: Object.entries(flags).filter(([name, {hidden}]) => !hidden && !(enableJsonFlag && name === 'json')),
    args: positional.map(([name, arg]) => [Object.hasOwn(flags, name) ? `${name}_argument` : name, arg]),
  }
}

/** A manifest does not say which options are numbers, so only a default can tell. */
function propertyOf({type, summary, description, options, multiple, default: fallback}: Input): object {
  const one =
    type === 'boolean' || typeof fallback === 'boolean'
      ? {type: 'boolean'}
      : options
        ? {type: 'string', enum: options.map(String)}
        : {type: typeof fallback === 'number' ? 'number' : 'string'}
  const usual = fallback !== false && JSON.stringify(fallback)
  const text = [summary, description, usual && `(default: ${usual})`].filter(Boolean).join(' ')
  return {...(multiple ? {type: 'array', items: one} : one), ...(text && {description: text})}
}

export function schemaOf(command: CommandInputs): {properties: object; [keyword: string]: unknown} {
  const {flags, args} = inputsOf(command)
  const inputs = [...args, ...flags]
  const required = inputs.flatMap(([name, input]) => (input.required && input.default === undefined ? name : []))
  return {
    type: 'object',
    properties: Object.fromEntries(inputs.map(([name, input]) => [name, propertyOf(input)])),
    ...(required.length > 0 && {required}),
    additionalProperties: false,
  }
}

/** A value stays a value however it looks: a flag's is joined to its name, and the arguments follow `--`. */
export function argvOf(command: CommandInputs, input: Record<string, unknown>): string[] {
  const {flags, args} = inputsOf(command)
  const words = flags.flatMap(([name, flag]) => {
    const value = input[name]
    if (value === undefined) return []
    if (flag.type !== 'boolean') return [value].flat().map((each) => `--${name}=${each}`)
    return value ? `--${name}` : flag.allowNo ? `--no-${name}` : []
  })
  const last = args.findLastIndex(([name]) => input[name] !== undefined)
  const positional = args.slice(0, last + 1).flatMap(([name, arg]) => {
    const value = input[name] ?? arg.default
    if (value === undefined) throw new Error(`"${args[last]?.[0]}" can be given only together with "${name}".`)
    return [value].flat().map(String)
  })
  return positional.length > 0 ? [...words, '--', ...positional] : words
}
