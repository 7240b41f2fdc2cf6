import path from 'node:path'
import type {HookInput, PluginContext} from 'cc-agent/plugin'

/** Each file's text as it was just before its edit; undefined if there was none. */
export const textsBefore = (cc: PluginContext): Map<string, string | undefined> => cc.use('texts', () => new Map())

export function editedFile({tool_input: input, cwd}: HookInput): string | undefined {
  return typeof input?.file_path === 'string' ? path.resolve(cwd, input.file_path) : undefined
}
