import {type Arg, literalArg, tailOf} from './words.js'

export interface Option {
  /** `-x` or `--name`. */
  name: string
  value?: Arg
}

const isListed = (name: string, list: string): boolean => ` ${list} `.includes(` ${name} `)

/** A command's arguments, split as getopt would split them. Lists of options are written `'-o --output'`. */
export class Options {
  readonly all: Option[] = []
  readonly operands: Arg[] = []
  /** The index of the first operand that came after `--`. */
  readonly afterDashes: number | undefined

  /** `valued` lists the options that take a value. A wrapper's own options end at its first operand. */
  constructor(
    args: readonly Arg[],
    private readonly valued = '',
    {endAtOperand = false} = {},
  ) {
    // Only an exact name takes a value here, since a flag's name may be a prefix of another option's.
    const takesValue = (name: string): boolean => isListed(name, valued)
    let hasEnded = false
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] as Arg
      const {text} = arg
      if (hasEnded || !text.startsWith('-') || text === '-') {
        this.operands.push(arg)
        hasEnded ||= endAtOperand
      } else if (text === '--') {
        hasEnded = true
        this.afterDashes = this.operands.length
      } else if (text.startsWith('--')) {
        const [name = text] = text.split('=', 1)
        const isValued = endAtOperand ? this.isAmong(name, valued) : takesValue(name)
        this.all.push({
          name,
          value: name === text ? (isValued ? args[++index] : undefined) : tailOf(arg, name.length + 1),
        })
      } else
        for (let letter = 1; letter < text.length; letter++) {
          const name = `-${text[letter]}`
          const isLast = letter === text.length - 1
          this.all.push({
            name,
            value: takesValue(name) ? (isLast ? args[++index] : tailOf(arg, letter + 1)) : undefined,
          })
          if (takesValue(name)) break
        }
    }
  }

  has(list: string): boolean {
    return this.all.some(({name}) => this.isAmong(name, list))
  }

  /** For an option that makes a command safer, where a shortened name must not count. */
  hasExactly(list: string): boolean {
    return this.all.some(({name}) => isListed(name, list))
  }

  values(list: string): Arg[] {
    return this.all.flatMap(({name, value}) => (value && this.isAmong(name, list) ? [value] : []))
  }

  /** Like getopt, it accepts `--rec` for `--recursive`, unless the short form is itself an option. */
  private isAmong(name: string, list: string): boolean {
    if (isListed(name, list)) return true
    return name.length > 2 && name.startsWith('--') && ` ${list}`.includes(` ${name}`) && !isListed(name, this.valued)
  }

  /** The operands, or the working directory when there are none. */
  static orHere(operands: readonly Arg[]): readonly Arg[] {
    return operands.length > 0 ? operands : [literalArg('.')]
  }
}
