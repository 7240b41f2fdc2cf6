import {clip} from '../../core/text.js'
import type {ToolContext, ToolOutput} from '../../core/tool.js'
import {resolveLinks, statOf} from '../../platform/files.js'
import {missing, regularFile, shown} from '../../platform/inspect.js'
import {skippedLinks} from './links.js'
import {assertFolder} from './list.js'
import {globFilter, ripgrep} from './ripgrep.js'

const MAX_RESULT_LINES = 200
const MAX_SEARCHED_FILE_MIB = 100
const MAX_COLUMNS = 300
const NO_MATCHES = 'No matches. Ignored files and those that the permission rules cover are left out.'
/** A pattern that names a line break, other than to exclude it. */
const SPANS_LINES = /\n|(?<!\\|\[\^[^\]]{0,20})(\\\\)*\\n/

export interface SearchInput {
  pattern: string
  glob?: string
  ignore_case?: boolean
  context?: number
  files_only?: boolean
  count?: boolean
  multiline?: boolean
  limit?: number
}

/** A file, and what to print after its name. */
type Hit = [file: string, rest: string]

/** Says nothing of what the rules hid: even a count would tell whether a secret matches a pattern. */
function report(
  hits: Hit[],
  {whole, limit = MAX_RESULT_LINES, note}: {whole: boolean; limit?: number; note: string},
  keep: (file: string) => boolean,
  context: ToolContext,
): ToolOutput {
  const lines: string[] = []
  const filenames = new Set<string>()
  let more = !whole
  let last = {file: '', kept: false}
  for (const [file, rest] of hits.sort(([a], [b]) => (a < b ? -1 : Number(a > b)))) {
    if (file !== last.file) last = {file, kept: keep(file)}
    if (!last.kept) continue
    if (lines.length === Math.min(limit, MAX_RESULT_LINES)) {
      more = true
      break
    }
    filenames.add(file)
    lines.push(shown(file, context) + rest)
  }
  if (more) lines.push('(The results are incomplete. Narrow the pattern or the path.)')
  return {
    text: (lines.join('\n') || NO_MATCHES) + note,
    hookResponse: {filenames: [...filenames], numFiles: filenames.size, truncated: more},
  }
}

function hitOf(line: string): Hit[] {
  const [file = '', text] = line.split('\0', 2)
  if (text !== undefined) return [[file, (/^\d+-/.test(text) ? '-' : ':') + clip(text, 2 * MAX_COLUMNS)]]
  const binary = /^(.*): binary file matches \(/.exec(line)?.[1]
  return binary ? [[binary, ': binary file matches']] : []
}

/** The model sees no CR, so its `\n` stands for CRLF too. Escapes and classes are stepped over. */
const withAnyLineEnd = (pattern: string): string =>
  pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]|\n/g, (part) => (part === '\\n' || part === '\n' ? '(?:\\r?\\n)' : part))

export async function searchFiles(place: string, input: SearchInput, context: ToolContext): Promise<ToolOutput> {
  const isFolder = statOf(place)?.isDirectory() === true
  if (!isFolder && !regularFile(place, context)) throw missing(place, context)
  const root = resolveLinks(place)
  const glob = input.glob && isFolder ? globFilter(root, input.glob) : undefined
  const asLines = [
    ...['--null', '--with-filename', '--line-number', '--no-heading', '--no-context-separator'],
    ...[`--max-columns=${MAX_COLUMNS}`, '--max-columns-preview', `--max-count=${MAX_RESULT_LINES + 1}`],
    `--context=${Math.min(input.context ?? 0, MAX_RESULT_LINES)}`,
  ]
  const args = [
    ...(input.files_only ? ['--files-with-matches'] : input.count ? ['--count', '--null', '--with-filename'] : asLines),
    ...(input.multiline ? ['--multiline-dotall'] : []),
    ...(input.multiline || SPANS_LINES.test(input.pattern) ? ['--multiline'] : []),
    ...(input.ignore_case ? ['--ignore-case'] : []),
    ...(glob?.args ?? []),
    ...['--crlf', '--no-mmap', '--engine=auto', `--max-filesize=${MAX_SEARCHED_FILE_MIB}M`],
    `--regexp=${withAnyLineEnd(input.pattern)}`,
  ]
  const {lines, whole} = await ripgrep(args, root, context)
  // With --crlf, ripgrep ends its own lines that way too.
  const hits = lines
    .map((line) => line.replace(/\r$/, ''))
    .flatMap((line): Hit[] => (input.files_only ? [[line, '']] : hitOf(line)))
  const note = isFolder ? skippedLinks(root, context) : ''
  return report(
    hits,
    {whole, limit: input.limit, note},
    (file) => !isFolder || (glob?.matches(file) !== false && context.mayRead(file)),
    context,
  )
}

export async function findFiles(
  folder: string,
  {pattern, limit}: SearchInput,
  context: ToolContext,
): Promise<ToolOutput> {
  assertFolder(folder, context)
  const root = resolveLinks(folder)
  const glob = globFilter(root, pattern)
  const {lines, whole} = await ripgrep(['--files', ...glob.args], root, context)
  const hits = lines.filter(glob.matches).map((file): Hit => [file, ''])
  return report(hits, {whole, limit, note: skippedLinks(root, context)}, context.mayRead, context)
}
