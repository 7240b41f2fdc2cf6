import path from 'node:path'
import {listFolder, readUserFile, resolveLinks, statOf} from '../platform/files.js'
import {isGrantingKey} from './frontmatter.js'
import {SET_UP_FOLDERS} from './layers.js'

const GRANTING_KEY = /^[\s{,]*(allowed[-_ ]?tools|mcp[-_ ]?servers|hooks)\s*:/i
const ANY_KEY = /^[ \t]*["']?([\w-]+)["']?[ \t]*[:：]/

/** Also the odd spellings that the frontmatter reader takes for one of these keys. */
const isGranting = (line: string): boolean => isGrantingKey(ANY_KEY.exec(line)?.[1] ?? '')

/** YAML has other ways to spell a key: quoted, explicit, merged, tagged or in braces. */
const UNUSUAL_KEY = /^["'?<{&*!]/

function markdownUnder(folder: string, seen: Set<string>): string[] {
  const real = resolveLinks(folder)
  if (seen.has(real)) return []
  seen.add(real)
  return listFolder(folder).flatMap((entry) => {
    const file = path.join(folder, entry.name)
    if (/\.md$/i.test(entry.name) && (entry.isFile() || statOf(file)?.isFile())) return [file]
    return entry.isFile() ? [] : markdownUnder(file, seen)
  })
}

/** The entries of a file's frontmatter that may grant something, as text, so that no YAML parser is loaded. */
export function grantingEntries(text: string): [key: string, text: string][] {
  const plain = text.replace(/\r\n?/g, '\n')
  const [, frontmatter = ''] =
    /^\s*---[^\n]*\n([\s\S]*?)^---[ \t]*$/m.exec(plain) ??
    /^\s*---[^\n]*\n([\s\S]*?)\n\.\.\.[ \t]*(\n|$)/.exec(plain) ??
    []
  return frontmatter.split(/^(?=[\w-]+\s*:)/m).flatMap((entry): [string, string][] => {
    const lines = entry.split('\n')
    const key = lines.map((line) => GRANTING_KEY.exec(line)?.[1]).find(Boolean)
    if (!key && !lines.some((line) => UNUSUAL_KEY.test(line) || isGranting(line))) return []
    // An alias takes its value from another entry.
    return [[key ?? 'frontmatter', /&\S/.test(frontmatter) ? frontmatter : entry.trim()]]
  })
}

/** The macros, skills and agents of a project whose frontmatter needs trust, by their paths from its root. */
export function frontmatterGrants(projectRoot: string): {file: string; grants: [string, string][]}[] {
  return SET_UP_FOLDERS.flatMap((home) =>
    ['commands', 'skills', 'agents'].map((kind) => path.join(projectRoot, home, kind)),
  )
    .flatMap((folder) => markdownUnder(folder, new Set()))
    .flatMap((file) => {
      const grants = grantingEntries(readUserFile(file) ?? '')
      return grants.length > 0 ? [{file: path.relative(projectRoot, file), grants}] : []
    })
}
