// What every way to compact a session shares. It is loaded only when one is used.
import path from 'node:path'
import type {Project} from '../../config/project.js'
import {CcError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {type Message, textOf, toolCallsOf} from '../../core/messages.js'
import {formatCount} from '../../core/text.js'
import {TODOS, type Todo} from '../../core/tool.js'
import {claudeNameOf} from '../../core/tool-names.js'
import {askAside} from '../agent/aside.js'
import {filesChangedIn} from '../checkpoints/changed-files.js'
import {shownPath} from '../checkpoints/wording.js'
import type {Runtime} from '../conversation.js'
import type {Session} from '../sessions/session.js'
import {type CompactionRequest, compactHistory} from './compact.js'
import {estimateMessages} from './tokens.js'

/** A smaller gain is not worth the loss of the prompt cache. */
const LEAST_GAIN = 0.05
const EDITORS = ['Write', 'Edit', 'NotebookEdit']

const SUMMARY_REQUEST =
  'Stop here and summarise this conversation for yourself: the summary will replace its older part. Cover what was ' +
  'asked, what was decided and why, what you learned about the code, what failed, and what is left to do. ' +
  'Give exact paths, names and commands. Call no tool.'

/** From the log, so that it holds with checkpoints off and reaches back past earlier compactions. */
function filesEditedIn(session: Session): string[] {
  const pending = new Map<string, string>()
  const edited: string[] = []
  for (const entry of session.branch.entries) {
    if (entry.type !== 'message') continue
    for (const {id, name, input} of toolCallsOf(entry.message)) {
      const file = input.file_path ?? input.notebook_path
      if (EDITORS.includes(claudeNameOf(name)) && typeof file === 'string') pending.set(id, file)
    }
    for (const block of entry.message.content)
      if (block.type === 'tool_result' && !block.isError && pending.has(block.callId))
        edited.push(pending.get(block.callId) as string)
  }
  return edited
}

/** The session's history, compacted. Nothing is stored. */
export async function compacted(
  project: Project,
  session: Session,
  options: Pick<CompactionRequest, 'limitTokens' | 'focus' | 'summary'>,
): Promise<Message[]> {
  const {workspace} = project
  const turns = session.prompts.map(({id}) => id)
  // A broken checkpoint store costs the list its shell changes, and must not stop the compaction.
  const noticed = await filesChangedIn(project, turns).catch(() => [])
  const files = [...noticed, ...filesEditedIn(session)].map((file) =>
    shownPath(path.resolve(workspace.cwd, file), workspace),
  )
  const todos = session.state.get<Todo[]>(TODOS) ?? []
  return compactHistory({...options, messages: session.messages, todos, changedFiles: [...new Set(files)]})
}

export function shrinks(session: Session, messages: readonly Message[]): boolean {
  return estimateMessages(messages) < session.branch.history.estimatedTokens * (1 - LEAST_GAIN)
}

/** What SessionStart hooks told the model may be gone now, so they are asked again. */
export async function storeCompaction(
  runtime: Runtime,
  session: Session,
  messages: Message[],
  channel: Channel,
): Promise<void> {
  session.append({type: 'compaction', messages})
  if (session === runtime.session) await runtime.announceCompaction(channel)
}

export async function summarize(runtime: Runtime, focus: string, channel: Channel): Promise<string> {
  const question = focus ? `${SUMMARY_REQUEST} Take most care with this: ${focus}` : SUMMARY_REQUEST
  const {message, stop} = await askAside(runtime, 'compaction', question, channel)
  const summary = textOf(message.content).trim()
  if (stop !== 'end' || summary === '')
    throw new CcError('The model gave no whole summary, so nothing was changed. Try again, or use /compact alone.')
  return summary
}

export function describeGain(before: number, after: number): string {
  const percent = Math.round((1 - after / before) * 100)
  return `${formatCount(before)} → ${formatCount(after)} tokens (${percent}% less)`
}
