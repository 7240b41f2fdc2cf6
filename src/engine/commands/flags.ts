// What a command accepts, as plain data. The parser, help, completion and the types all come from it.

interface AnyFlag {
  description?: string
  /** The letter of its short form. */
  char?: string
  /** Other long names. */
  aliases?: readonly string[]
  /** The heading that help lists it under. */
  helpGroup?: string
  hidden?: boolean
  /** Flags that cannot be given with it. */
  exclusive?: readonly string[]
  /** Flags that must be given with it. */
  dependsOn?: readonly string[]
}

export interface BooleanFlag extends AnyFlag {
  type: 'boolean'
  /** Whether `--no-name` sets it to false. */
  allowNo?: boolean
}

interface ValueFlag extends AnyFlag {
  /** What help calls the value, such as FILE. */
  helpValue?: string
  /** It may be repeated, with one value each time. */
  multiple?: boolean
}

export interface StringFlag extends ValueFlag {
  type: 'string'
  options?: readonly string[]
  default?: string
  /** The value may be left out: `bare` stands for it unless the next word matches `accepts`. */
  optionalValue?: {bare: string; accepts: RegExp}
  /** The next word is its value even when that looks like one of the command's flags. */
  anyValue?: boolean
  /** With `multiple`: the words after its value that match are values too. */
  moreValues?: RegExp
}

export interface NumberFlag extends ValueFlag {
  type: 'integer' | 'dollars'
  min?: number
  max?: number
  default?: number
}

export type Flag = BooleanFlag | StringFlag | NumberFlag
export type Flags = Readonly<Record<string, Flag>>

export interface Arg {
  description?: string
  required?: boolean
  default?: string
}
export type Args = Readonly<Record<string, Arg>>

type OneValue<Of> = Of extends {type: 'boolean'}
  ? boolean
  : Of extends {type: 'integer' | 'dollars'}
    ? number
    : Of extends {options: readonly (infer Option)[]}
      ? Option
      : string
type Value<Of> = Of extends {multiple: true} ? OneValue<Of>[] : OneValue<Of>
type Always = {default: string | number} | {required: true}

/** What parsing gives for these flags or arguments. One that was not given, and has no default, is left out. */
export type Values<Of> = {-readonly [Name in keyof Of as Of[Name] extends Always ? Name : never]: Value<Of[Name]>} & {
  -readonly [Name in keyof Of as Of[Name] extends Always ? never : Name]?: Value<Of[Name]>
}

/** Keeps the exact types of flags that several commands share. */
export const defineFlags = <const Defined extends Flags>(flags: Defined): Defined => flags
export const defineArgs = <const Defined extends Args>(args: Defined): Defined => args

export const jsonFlag = defineFlags({json: {type: 'boolean', description: 'Print JSON'}})
