import path from 'node:path'
import {UsageError} from '../../core/errors.js'
import {tryParseJson, valueAt} from '../../core/json.js'
import {readUserFile, statOf} from '../../platform/files.js'

export const MARKDOWN_FOLDERS = ['commands', 'skills', 'agents', 'output-styles'] as const
const CLAUDE_PARTS = [...MARKDOWN_FOLDERS, 'hooks', '.mcp.json', '.lsp.json', 'SKILL.md']

export const packageIn = (folder: string): unknown =>
  tryParseJson(readUserFile(path.join(folder, 'package.json')) ?? '')

/** Whether a folder is a plugin of Claude Code's kind, which needs no manifest. One of both kinds counts as oclif's. */
export function isClaudeFormat(folder: string): boolean {
  const has = (name: string): boolean => statOf(path.join(folder, name)) !== undefined
  if (valueAt(packageIn(folder), 'oclif')) return false
  return has('.claude-plugin/plugin.json') || (!has('package.json') && CLAUDE_PARTS.some(has))
}

/** For a folder that was given as a plugin, and is none in Claude Code's format. */
export function refuseMarketplace(folder: string, typed = folder): void {
  if (statOf(path.join(folder, '.claude-plugin/marketplace.json')) && !valueAt(packageIn(folder), 'oclif'))
    throw new UsageError(
      `${typed} is a marketplace. Name one of its plugins' folders, or run "cc plugins marketplace add ${typed}" and install from it.`,
    )
}
