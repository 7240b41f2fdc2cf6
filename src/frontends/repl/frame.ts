import {formatDuration} from '../../core/duration.js'
import {shortcutOf} from '../../core/slash-line.js'
import {oneLine} from '../../core/text.js'
import type {Console} from './console.js'
import type {Editor} from './editor/editor.js'
import type {StatusBar} from './status/bar.js'
import type {Frame} from './terminal/screen.js'
import {fit, widthOf} from './terminal/width.js'
import {clean} from './view/clean.js'
import {shortcutRows} from './view/shortcuts.js'
import type {Worker} from './worker.js'

export const SPINNER_MS = 100
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const DROPDOWN_ROWS = 8
const QUEUE_ROWS = 3
const PREFIX_LABELS = {shell: 'shell command', note: 'note for cc.md'}

export interface FrameParts {
  console: Console
  editor: Editor
  worker: Worker
  status: StatusBar
  /** A passing message in place of the status line. */
  flash?: string
}

function workRows({console: {theme, width, scrollback}, worker: {current, queue}}: FrameParts): string[] {
  if (!current) return []
  const elapsed = performance.now() - current.startedAt
  const spinner = theme.accent(SPINNER.charAt(Math.floor(elapsed / SPINNER_MS) % SPINNER.length))
  const detail = ` ${elapsed < 1000 ? '0s' : formatDuration(elapsed - (elapsed % 1000))} · esc to stop`
  const activity = current.controller.signal.aborted ? 'Stopping' : scrollback.activity
  const first = Math.max(0, queue.length - QUEUE_ROWS)
  return [
    '',
    `${spinner} ${fit(`${activity.replace(/[.…]+$/, '')}…`, width - detail.length - 2)}${theme.dim(detail)}`,
    ...queue
      .slice(first)
      .map((line, index) => theme.dim(`⏸ queued (${first + index + 1}) ${clean(oneLine(line, width))}`)),
  ]
}

function footerRows({console, editor, status, flash}: FrameParts): string[] {
  const {theme, width, height, preferences} = console
  const {search} = editor.recall
  if (search) return [`  ${search.found ? theme.dim('search:') : theme.caution('no match:')} ${clean(search.query)}`]
  if (editor.dropdown.isOpen)
    return editor.dropdown.rows(theme, width, Math.max(1, Math.min(DROPDOWN_ROWS, height - 8)))
  if (editor.draft.text === '?') return shortcutRows(console)
  if (flash) return [theme.caution(`  ${flash}`)]
  return preferences.statusLine ? status.rows(editor.draft.text === '' ? '? for keys' : '') : []
}

/** All that is redrawn: the unfinished output, the spinner and queue, the editor and what is under it. */
export function composeFrame(parts: FrameParts): Frame {
  const {console, editor} = parts
  const {theme, width, height} = console
  const prefix = shortcutOf(editor.draft.text)
  const rule = (...labels: (string | false | undefined)[]): string => {
    const label = labels.flatMap((text) => (text ? ` ${text} ─` : [])).join('')
    return (prefix ? theme.caution : theme.dim)(`─${label}${'─'.repeat(Math.max(0, width - 1 - widthOf(label)))}`)
  }
  const input = editor.view(theme, Math.max(1, Math.floor(height / 2) - 2))
  const work = workRows(parts)
  const below = [rule(editor.vimMode?.toUpperCase(), input.moreBelow && '↓ more'), ...footerRows(parts)]
  const room = height - work.length - input.rows.length - below.length - 2
  const live = room > 0 ? console.scrollback.liveRows().slice(-room) : []
  const above = [
    ...live,
    ...(work.length > 0 ? work : ['']),
    rule(prefix && PREFIX_LABELS[prefix], input.moreAbove && '↑ more'),
  ]
  return {
    rows: [...above, ...input.rows, ...below],
    cursor: {row: above.length + input.cursor.row, column: input.cursor.column},
  }
}
