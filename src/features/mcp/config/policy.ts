import type {Project} from '../../../config/project.js'
import {isJsonObject} from '../../../core/json.js'
import {matchesWildcard} from '../../../core/wildcard.js'
import {ALLOWED_SERVERS, DENIED_SERVERS, isReadableRule} from '../settings.js'
import {type Definition, expandEndpoint} from './definition.js'

/** The setting that forbids a server: `deniedMcpServers` names it, or an `allowedMcpServers` list does not. */
export function objectionTo({name, endpoint: written}: Definition, {settings, env}: Project): string | undefined {
  const endpoint = expandEndpoint(written, env, () => {})
  const isNamedBy = (rule: unknown): boolean => {
    if (!isJsonObject(rule)) return rule === name
    if (rule.serverName === name) return true
    if (endpoint.transport === 'stdio')
      return JSON.stringify(rule.serverCommand) === JSON.stringify([endpoint.command, ...endpoint.args])
    return typeof rule.serverUrl === 'string' && matchesWildcard(rule.serverUrl, endpoint.url)
  }
  const denial = settings.all(DENIED_SERVERS).find(({value}) => [value].flat().some(isNamedBy))
  if (denial) return `deniedMcpServers in ${denial.layer.file} names it`
  for (const {value, layer} of settings.all(DENIED_SERVERS)) {
    // It may mean any server.
    const slip = [value].flat().find((rule) => !isReadableRule(rule))
    if (slip !== undefined)
      return `deniedMcpServers in ${layer.file} lists ${JSON.stringify(slip)}; write a serverName, a serverUrl, or a serverCommand as a list`
  }
  const omission = settings.all(ALLOWED_SERVERS).find(({value}) => ![value].flat().some(isNamedBy))
  return omission && `allowedMcpServers in ${omission.layer.file} does not name it`
}
