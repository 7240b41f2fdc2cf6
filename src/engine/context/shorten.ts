// Makes a session's shorter history. It is loaded only when a compaction is due.
import path from 'node:path'
import type {Project} from '../../config/project.js'
import {type Message, toolCallsOf} from '../../core/messages.js'
import {TODOS, type Todo} from '../../core/tool.js'
import type {ToolIndex} from '../../core/tool-index.js'
import {filesChangedIn} from '../checkpoints/changed-files.js'
import {shownPath} from '../checkpoints/wording.js'
import type {Session} from '../sessions/session.js'
import {type Compacted, type CompactionRequest, compactInSteps, microcompact} from './compact.js'
import type {LastingOf} from './cut.js'
import {estimateMessages} from './tokens.js'

/** A smaller gain is not worth the loss of the prompt cache. */
const LEAST_GAIN = 0.05

/** From the log, so that it holds with checkpoints off and reaches back past earlier compactions. */
function filesEditedIn(session: Session, tools: ToolIndex): string[] {
  const pending = new Map<string, string[]>()
  const edited: string[] = []
  for (const entry of session.branch.entries) {
    if (entry.type !== 'message') continue
    for (const call of toolCallsOf(entry.message)) {
      if (tools.get(call.name)?.family === 'edit') pending.set(call.id, tools.filesOf(call))
    }
    for (const block of entry.message.content)
      if (block.type === 'tool_result' && !block.isError && pending.has(block.callId))
        edited.push(...(pending.get(block.callId) ?? []))
  }
  return edited
}

/** One of a skill's other files is read like any file. */
function lastingIn(tools: ToolIndex): LastingOf {
  return ({name, input}) => {
    const family = tools.called(name)[0]?.family
    if (family === 'agent') return 'report'
    return family === 'skill' && !input.file ? 'skill' : undefined
  }
}

/** Gives a function that compacts the session's history, with a summary or without. Nothing is stored. */
export async function shortener(
  project: Project,
  session: Session,
  options: Pick<CompactionRequest, 'limitTokens' | 'focus'>,
): Promise<(summary?: string) => Compacted> {
  const {workspace} = project
  const turns = session.prompts.map(({id}) => id)
  // A broken checkpoint store costs the list its shell changes, and must not stop the compaction.
  const noticed = await filesChangedIn(project, turns).catch(() => [])
  const files = [...noticed, ...filesEditedIn(session, project.catalog.tools)].map((file) =>
    shownPath(path.resolve(workspace.cwd, file), workspace),
  )
  const todos = session.state.get<Todo[]>(TODOS) ?? []
  const about = {todos, changedFiles: [...new Set(files)], lastingOf: lastingIn(project.catalog.tools)}
  return (summary) => compactInSteps({...options, ...about, messages: session.messages, summary})
}

export function snipped(project: Project, session: Session): Message[] {
  return microcompact(session.messages, lastingIn(project.catalog.tools))
}

export function shrinks(session: Session, messages: readonly Message[]): boolean {
  return estimateMessages(messages) < session.branch.history.estimatedTokens * (1 - LEAST_GAIN)
}
