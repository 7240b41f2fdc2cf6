import {folderKey} from '../../platform/paths.js'

/** The longest tool name that every provider takes. */
const MAX_TOOL_NAME = 64
const MAX_SERVER_LABEL = 40

/** Odd characters become `_`, as in Claude Code. A name that is then too long, or taken, ends in a hash of the original. */
function fit(prefix: string, name: string, limit: number, taken: Set<string>): string {
  const plain = prefix + name.replace(/[^\w-]/g, '_')
  const fits = name !== '' && plain.length <= limit && !taken.has(plain)
  const fitted = fits ? plain : `${plain.slice(0, limit - 9)}_${folderKey(name).slice(-8)}`
  taken.add(fitted)
  return fitted
}

export function serverLabel(name: string, taken: Set<string>): string {
  return fit('', name, MAX_SERVER_LABEL, taken)
}

/** `mcp__<server>__<tool>`, distinct from every name in `taken`, which it joins. */
export function qualifiedName(label: string, name: string, taken: Set<string>): string {
  return fit(`mcp__${label}__`, name, MAX_TOOL_NAME, taken)
}

export function propertyName(name: string, taken: Set<string>): string {
  return /^[\w.-]{1,64}$/.test(name) ? name : fit('', name, MAX_TOOL_NAME, taken)
}
