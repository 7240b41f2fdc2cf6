import {isJsonObject, type JsonObject} from '../core/json.js'

/** `true` keeps any value, a function keeps the values that it accepts, and a table looks inside an object. */
type Harmless = true | ((value: unknown) => boolean) | {readonly [key: string]: Harmless}

const STRICT_MODES = ['plan', 'default', 'manual', 'strict', 'dontask']

/** The keys under which someone may have meant to write restrictions. */
export const MAY_HIDE_RULES =
  /^(deny|disallowedTools|permissions?(\.(deny|denied|denies|denylist|disallow(ed)?(Tools)?|ask))?)$/i

const isOff = (value: unknown): boolean => value === false
const anyValueOf = (keys: string): Record<string, true> =>
  Object.fromEntries(keys.split(/\s+/).map((key) => [key, true]))

/** The settings that restrict, or only change looks and habits. Whatever is not listed needs trust. */
const HARMLESS: Harmless = {
  ...anyValueOf(`$schema // version name description template createdAt
    model effortLevel alwaysThinkingEnabled outputStyle language theme editorMode verbose
    disabledMcpjsonServers deniedMcpServers includeCoAuthoredBy attribution includeGitInstructions
    respectGitignore companyAnnouncements spinnerTipsEnabled spinnerVerbs showTurnDuration autoUpdatesChannel`),
  disableAllHooks: isOff,
  enableAllProjectMcpServers: isOff,
  autoMode: {classifyAllShell: (value) => value === true},
  permissions: {
    ...anyValueOf('deny ask disableBypassPermissionsMode'),
    defaultMode: (value) => STRICT_MODES.includes(String(value).toLowerCase()),
  },
  sandbox: {
    allowUnsandboxedCommands: isOff,
    autoAllowBashIfSandboxed: isOff,
    filesystem: anyValueOf('denyRead denyWrite'),
    network: anyValueOf('deniedDomains'),
  },
}

export interface SplitSettings {
  /** What applies without trust. */
  kept: JsonObject
  /** The rest, by dotted key. */
  grants: [key: string, value: unknown][]
}

function isEmpty(value: unknown): boolean {
  return value === null || (typeof value === 'object' && Object.values(value).every(isEmpty))
}

function split(values: JsonObject, table: Readonly<Record<string, Harmless>>, prefix: string): SplitSettings {
  const result: SplitSettings = {kept: {}, grants: []}
  for (const [key, value] of Object.entries(values)) {
    const rule = Object.hasOwn(table, key) ? table[key] : undefined
    if (typeof rule === 'object' && isJsonObject(value)) {
      const inner = split(value, rule, `${prefix}${key}.`)
      result.kept[key] = inner.kept
      result.grants.push(...inner.grants)
    } else if (rule === true || (typeof rule === 'function' && rule(value))) result.kept[key] = value
    // What is misshapen or misspelt may hide deny rules, so it stays for its reader to refuse.
    else if (MAY_HIDE_RULES.test(prefix + key)) result.kept[key] = value
    else {
      // The sandbox confines at once, and lifts questions only with trust.
      if (value === true && ['sandbox', 'sandbox.enabled'].includes(prefix + key)) result.kept[key] = value
      if (!isEmpty(value)) result.grants.push([prefix + key, value])
    }
  }
  return result
}

/** Parts one of a project's settings files into what it may do at once and what needs trust. */
export function splitSettings(values: JsonObject): SplitSettings {
  return split(values, HARMLESS as Record<string, Harmless>, '')
}
