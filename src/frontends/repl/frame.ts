import {formatElapsed} from '../../core/duration.js'
import {shortcutOf} from '../../core/slash-line.js'
import {formatCount, oneLine} from '../../core/text.js'
import type {Todo} from '../../core/tool.js'
import type {Console} from './console.js'
import type {Editor} from './editor/editor.js'
import type {StatusBar} from './status/bar.js'
import type {Frame} from './terminal/screen.js'
import {fit, widthOf} from './terminal/width.js'
import {clean} from './view/clean.js'
import {shortcutRows} from './view/shortcuts.js'
import {todoRows} from './view/todos.js'
import type {Worker} from './worker.js'

export const SPINNER_MS = 100
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const DROPDOWN_ROWS = 8
const QUEUE_ROWS = 3
const TODO_ROWS = 6
const CHARACTERS_A_TOKEN = 4
const PREFIX_LABELS = {shell: 'shell command', note: 'note for cc.md'}

export interface FrameParts {
  console: Console
  editor: Editor
  worker: Worker
  status: StatusBar
  readonly todos: readonly Todo[]
  /** A passing message in place of the status line. */
  flash?: string
  /** The arguments of the command that is being typed. */
  usage?: string
}

function activityOf({scrollback, question}: Console, isStopping: boolean): string {
  if (isStopping) return 'Stopping…'
  return question === 'held'
    ? 'A question waits: send or clear your message'
    : `${scrollback.activity.replace(/[.…]+$/, '')}…`
}

function workRows({console, worker: {current, queue}}: FrameParts): string[] {
  if (!current) return []
  const {theme, width, scrollback, question} = console
  const elapsed = performance.now() - current.startedAt
  const spinner = question
    ? theme.caution('?')
    : theme.accent(SPINNER.charAt(Math.floor(elapsed / SPINNER_MS) % SPINNER.length))
  const tokens = scrollback.isModelAtWork ? Math.round(scrollback.streamed / CHARACTERS_A_TOKEN) : 0
  const progress = question ? [] : [formatElapsed(elapsed), tokens > 0 && `↓ ${formatCount(tokens)} tokens`]
  const parts = [...progress, 'esc to stop']
  const detail = ` ${parts.filter(Boolean).join(' · ')}`
  const first = Math.max(0, queue.length - QUEUE_ROWS)
  return [
    '',
    `${spinner} ${fit(activityOf(console, current.controller.signal.aborted), width - detail.length - 2)}${theme.dim(detail)}`,
    ...queue.slice(first).map(({line, steering}, index) => {
      const label = steering ? '↳ after this call:' : `⏸ queued (${first + index + 1})`
      return theme.dim(`${label} ${clean(oneLine(line, width))}`)
    }),
  ]
}

function hintOf({editor, worker}: FrameParts): string {
  if (editor.draft.text === '') return '? for keys'
  if (editor.fold) return 'tab opens it'
  return worker.current ? 'enter steers · tab queues' : ''
}

function footerRows(parts: FrameParts): string[] {
  const {console, editor, status, flash, usage} = parts
  const {theme, width, height, preferences} = console
  const {search} = editor.recall
  if (search) return [`  ${search.found ? theme.dim('search:') : theme.caution('no match:')} ${clean(search.query)}`]
  if (editor.dropdown.isOpen)
    return editor.dropdown.rows(theme, width, Math.max(1, Math.min(DROPDOWN_ROWS, height - 8)))
  if (editor.draft.text === '?') return shortcutRows(console)
  if (usage) return [theme.dim(`  ${clean(oneLine(usage, 300))}`)]
  if (flash) return [theme.caution(`  ${flash}`)]
  return preferences.statusLine ? status.rows(hintOf(parts), editor.draft.text !== '') : []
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
  const working = workRows(parts)
  const todos = todoRows(parts.todos, Math.min(TODO_ROWS, Math.floor(height / 4)), console)
  const work = [...(working.length > 0 ? working : ['']), ...todos]
  const below = [rule(editor.vimMode?.toUpperCase(), input.moreBelow && '↓ more'), ...footerRows(parts)]
  const room = height - work.length - input.rows.length - below.length - 2
  const live = room > 0 ? console.scrollback.liveRows().slice(-room) : []
  const above = [...live, ...work, rule(prefix && PREFIX_LABELS[prefix], input.moreAbove && '↑ more')]
  return {
    rows: [...above, ...input.rows, ...below],
    cursor: {row: above.length + input.cursor.row, column: input.cursor.column},
  }
}
