import fs from 'node:fs'
import path from 'node:path'
import {oneLine, printable} from '../../core/text.js'
import type {Conversation} from '../../engine/conversation.js'
import {asInstalled, findCommands, folderAt} from '../../platform/project-commands.js'
import {type GitState, readGitState} from './git-state.js'

/** The bytes that each list may take, which keeps the first request small in any repository. */
const BYTES = {changes: 200, commits: 240, entries: 260}
const MAX_ITEM_CHARACTERS = 60
const NOISE = new Set(['.git', '.DS_Store', '__pycache__'])

/** Names and commit subjects are other people's text, and must not pass for ours. */
const asData = (text: string): string =>
  printable(oneLine(text, MAX_ITEM_CHARACTERS)).replace(/<(?=\/?system-reminder)/gi, '‹')

/** As many items as fit, and a count of the rest. `show` gives undefined for one that is to be left out. */
function listWithin<Item>(bytes: number, items: readonly Item[], show: (item: Item) => string | undefined): string[] {
  const shown: string[] = []
  let left = bytes
  for (const [index, item] of items.entries()) {
    const text = show(item)
    if (text === undefined) continue
    left -= Buffer.byteLength(asData(text)) + 2
    if (left < 0) return [...shown, `and ${items.length - index} more`]
    shown.push(asData(text))
  }
  return shown
}

function gitLines({branch, operation, changes, commits}: GitState, conversation: Conversation): string[] {
  const {cwd} = conversation.project.workspace
  const changed = listWithin(BYTES.changes, changes ?? [], ({code, file, isFolder}) =>
    conversation.mayRead(file) ? `${code} ${path.relative(cwd, file) || '.'}${isFolder ? '/' : ''}` : undefined,
  )
  const subjects = listWithin(BYTES.commits, commits, (commit) => commit).filter((line) => !line.startsWith('and '))
  const noneShown = changes?.length === 0 ? 'none' : 'not listed; run git status'
  return [
    branch ? `Branch: ${asData(branch)}${operation ? `, with a git ${operation} in progress` : ''}` : '',
    `Changed files: ${changed.join(', ') || noneShown}`,
    subjects.length > 0 ? `Recent commits: ${subjects.join('; ')}` : '',
  ]
}

function entriesLine(conversation: Conversation): string {
  const {cwd} = conversation.project.workspace
  let entries: fs.Dirent[]
  try {
    entries = fs.readdirSync(cwd, {withFileTypes: true}).filter(({name}) => !NOISE.has(name))
  } catch {
    return ''
  }
  // Folders say the most about a project, and hidden entries the least.
  const rank = (entry: fs.Dirent): number => (entry.name.startsWith('.') ? 2 : 0) + (entry.isDirectory() ? 0 : 1)
  const names = listWithin(
    BYTES.entries,
    entries.sort((a, b) => rank(a) - rank(b)),
    (entry) =>
      conversation.mayRead(path.join(cwd, entry.name)) ? entry.name + (entry.isDirectory() ? '/' : '') : undefined,
  )
  return entries.length === 0 ? 'The folder is empty.' : `Top level: ${names.join(', ') || 'not listed'}`
}

/** A folder with no tests of its own, such as `src/`, has those of the nearest folder above it in the repository. */
function testLine({project: {workspace, env}}: Conversation): string {
  const {cwd, gitRoot = cwd} = workspace
  for (let folder = cwd; folder.startsWith(gitRoot); folder = path.dirname(folder)) {
    const tests = findCommands(folderAt(folder))
      .filter(({purpose}) => purpose === 'test')
      .slice(0, 3)
      .map(({command}) => asInstalled(command, folder, env))
    const where = folder === cwd ? '' : ` (in ${path.relative(cwd, folder)})`
    const absent = tests.flatMap(({missing}) => missing ?? []).join(', ')
    const note = absent && `. Not on PATH: ${absent}`
    if (tests.length > 0) return `Tests: ${tests.map(({command}) => `\`${command}\``).join(', ')}${where}${note}`
    if (folder === gitRoot) break
  }
  return ''
}

/** The branch, changed files, recent commits, top-level entries and test command. Outside git, no process is started. */
export async function overviewOf(conversation: Conversation): Promise<string> {
  const {workspace, host} = conversation.project
  const pending = workspace.gitRoot && readGitState(workspace.gitRoot, host.env)
  // The folder is read while git runs.
  const own = [entriesLine(conversation), testLine(conversation)]
  const fromGit = pending ? gitLines(await pending, conversation) : []
  return ['The project now (not kept up to date):', ...fromGit, ...own].filter(Boolean).join('\n')
}
