import {formatDuration} from '../../core/duration.js'
import {UsageError} from '../../core/errors.js'
import {formatTable} from '../../core/table.js'
import {oneLine, plural} from '../../core/text.js'
import type {Completion, SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {firstOf} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {shellsOf} from './service.js'
import type {BackgroundShell} from './shells.js'

const LISTED_LINES = 3

function rowOf({id, status, exitCode, startedAt, command}: BackgroundShell): string[] {
  const detail = status === 'running' ? formatDuration(Date.now() - startedAt) : (exitCode ?? '')
  return [id, `${status} ${detail}`.trim(), oneLine(command)]
}

const lastLines = (output: string, count: number): string[] =>
  output === ''
    ? []
    : output
        .split('\n')
        .slice(-count)
        .map((line) => `  │ ${line}`)

export function tasks({words, conversation}: SlashCall): SlashOutcome {
  const shells = conversation.use(shellsOf)
  const [action = 'list', id, ...rest] = words
  const form = `${action.toLowerCase()}${id === undefined ? '' : ' id'}${rest.join()}`
  const all = shells.list()
  const withOutput = (listed: BackgroundShell[], lines: number): string =>
    formatTable(listed.map(rowOf))
      .split('\n')
      .flatMap((row, index) => [row, ...lastLines(shells.outputOf(listed[index]?.id ?? '') ?? '', lines)])
      .join('\n')
  if (form === 'list') return {text: withOutput(all, LISTED_LINES) || 'No background commands.'}
  const named = all.filter((shell) => shell.id === form || shell.id === `shell-${form}`)
  if (named.length > 0) return {text: withOutput(named, Number.POSITIVE_INFINITY)}
  if (form === 'kill-all') {
    const ended = shells.running().filter((shell) => shells.kill(shell.id))
    return {text: `Ended ${plural(ended.length, 'background command')}.`}
  }
  if (form !== 'kill id' || id === undefined)
    throw new UsageError('Type /tasks, /tasks <id>, /tasks kill <id> or /tasks kill-all.')
  if (!shells.kill(id)) throw new UsageError(`No running command has the id "${id}". Type /tasks for the list.`)
  return {text: `Ended ${id}.`}
}

export function taskChoices(words: string[], conversation: Conversation): Completion[] {
  const shells = conversation.use(shellsOf)
  if (words.length === 2 && words[0] === 'kill')
    return shells.running().map(({id, command}) => ({value: id, description: oneLine(command)}))
  return firstOf([...shells.list().map(({id}) => id), 'kill', 'kill-all'])(words)
}
