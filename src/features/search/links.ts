import fs from 'node:fs'
import path from 'node:path'
import type {ToolContext} from '../../core/tool.js'
import {shown} from '../../platform/inspect.js'
import {nearestEntries} from '../../platform/nearby.js'

const MAX_LINKS_NAMED = 5

/** A line that names the linked folders under `root`, which a search does not enter; empty if there are none. */
export function skippedLinks(root: string, context: ToolContext): string {
  const links = [...nearestEntries(root)]
    .filter((entry) => entry.isSymbolicLink())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((link) => fs.existsSync(`${link}/`) && context.mayRead(link))
  if (links.length === 0) return ''
  const names = links.slice(0, MAX_LINKS_NAMED).map((link) => shown(link, context))
  const more = links.length > names.length ? ', …' : ''
  return `\n(Linked folders were skipped: ${names.join(', ')}${more}. To search one, give it as path.)`
}
