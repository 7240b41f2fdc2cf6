import {isJsonObject} from '../core/json.js'
import {oneLine} from '../core/text.js'
import type {GrantingFile} from './trust.js'

/** Groups that may hold keys are shown by their names alone. */
function summarise(key: string, value: unknown): string {
  if (key === '.mcp.json') return 'the servers that it starts'
  if (isJsonObject(value) && !['hooks', 'statusLine'].includes(key)) return Object.keys(value).join(', ')
  return oneLine(typeof value === 'string' ? value.replace(`${key}:`, '') : JSON.stringify(value), 2000)
}

/** What trust would grant, for a person to read. */
export function listGrants(files: GrantingFile[]): {file: string; key: string; summary: string}[] {
  return files.flatMap(({file, grants}) => grants.map(([key, value]) => ({file, key, summary: summarise(key, value)})))
}
