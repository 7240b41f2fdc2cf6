import type {FromSchema, JSONSchema} from 'json-schema-to-ts'

/** The keywords that settings use to describe their values. */
export type SettingSchema = Exclude<JSONSchema, boolean> & {readonly enum?: readonly unknown[]}

/**
 * What a project's file may do with a value before the project is trusted: a `harmless` one applies at once, a `grant`
 * waits, and `both` applies at once while its reader holds back what it would grant.
 */
export type TrustClass = 'harmless' | 'grant' | 'both'

/** The headings of docs/settings.md. */
export type SettingSection =
  'General' | 'Models' | 'The conversation' | 'Permissions, hooks and the sandbox' | 'The REPL' | 'MCP and bridges'

interface Description {
  /** Dotted: `llm.model` is `{"llm": {"model": …}}`. */
  key: string
  /** Markdown, for the manual and for editors. */
  description: string
  section: SettingSection
  /** For the manual, when the default is not one value. */
  defaultText?: string
  /** A grant unless it says otherwise. To change the class of a released setting ends the trust of projects that set it. */
  trust?: TrustClass | ((value: unknown) => TrustClass)
  /** Whether it can forbid something. If so, a near miss of its key stops the run. */
  restricts?: boolean
  /** It restricts in managed settings only, where it binds what a user may otherwise choose. */
  binds?: boolean
  /** Wrong keys that people write for it, beyond slips of spelling and nesting. */
  mistakenFor?: readonly string[]
  /**
   * How the files combine. By default the `highest` wins. A `list` is joined from all, `any` is on if one file turns it
   * on, and with `each` the reader applies every file's value.
   */
  merge?: 'highest' | 'list' | 'any' | 'each'
  /** The only scope in which it has an effect. */
  scope?: 'managed' | 'config'
  /** A plain value in place of its group stands for it, as `"sandbox": true` does for `sandbox.enabled`. */
  shorthand?: boolean
  /** For a list whose reader refuses more than the schema does: whether it can read an entry. `cc doctor` asks. */
  canRead?(entry: unknown): boolean
  /** Ends the sentence `"key" must be …`, where the schema's type says too little. */
  expected?: string
}

/** One setting: all that validation, trust, `cc config`, the manual and the editors' schema know of it. */
export interface SettingDefinition<Value = unknown, Default = unknown> extends Description {
  schema: SettingSchema
  default?: Default
  /** Its reader takes looser forms than the schema, and names faults more exactly, so it gets the value unchecked. */
  readerChecks?: boolean
  /** Never set: it carries the type of the value. */
  readonly valueType?: Value
}

export function defineSetting(
  definition: Description & {schema: SettingSchema; readerChecks: true},
): SettingDefinition<unknown, undefined>
export function defineSetting<const Schema extends SettingSchema>(
  definition: Description & {schema: Schema; default: unknown},
): SettingDefinition<FromSchema<Schema>, FromSchema<Schema>>
export function defineSetting<const Schema extends SettingSchema>(
  definition: Description & {schema: Schema},
): SettingDefinition<FromSchema<Schema>, undefined>
export function defineSetting(definition: SettingDefinition): SettingDefinition {
  return definition
}

export const TEXT = {type: 'string'} as const
export const SWITCH = {type: 'boolean'} as const
export const TEXT_LIST = {type: 'array', items: TEXT} as const

/** For a setting that restricts with this value, and grants with any other. */
export const harmlessWhen =
  (restricting: unknown) =>
  (value: unknown): TrustClass =>
    value === restricting ? 'harmless' : 'grant'

/** Whether a setting has an effect in a file of this scope. A plugin is the user's choice, as their config.json is. */
export function appliesIn({scope}: SettingDefinition, where: string): boolean {
  return scope === undefined || scope === (where === 'plugin' ? 'config' : where)
}
