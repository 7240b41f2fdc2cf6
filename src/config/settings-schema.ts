import type {SettingDefinition} from '../core/setting.js'

interface Group {
  type: string | string[]
  properties: Record<string, object>
}

/** One JSON Schema for a whole settings file. Other keys are allowed, since Claude Code reads the same files. */
export function settingsSchema(definitions: readonly SettingDefinition[]): object {
  const root: Group = {type: 'object', properties: {}}
  for (const {key, schema, description, default: fallback, shorthand} of definitions) {
    const names = key.split('.')
    let group = root
    for (const name of names.slice(0, -1)) {
      group.properties[name] ??= {type: 'object', properties: {}}
      group = group.properties[name] as Group
    }
    if (shorthand) group.type = ['object', String(schema.type)]
    const plain = description.replace(/\[([^\]]+)\]\([^)]+\)/g, '$1')
    group.properties[names.at(-1) ?? key] = {description: `${plain}.`, ...schema, default: fallback}
  }
  return {$schema: 'http://json-schema.org/draft-07/schema#', title: 'Settings of cc', ...root}
}
