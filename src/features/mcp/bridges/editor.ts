import fs from 'node:fs'
import path from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import type {Project} from '../../../config/project.js'
import type {Approval} from '../../../core/approver.js'
import {messageOf} from '../../../core/errors.js'
import type {Channel} from '../../../core/events.js'
import {valueAt} from '../../../core/json.js'
import {clip, oneLine} from '../../../core/text.js'
import type {FileChange} from '../../../core/tool.js'
import {readUserFile, resolveLinks, statOf, writeAtomically} from '../../../platform/files.js'
import {displayPath} from '../../../platform/paths.js'
import {LONGEST_TIMER_MS} from '../exchange.js'
import type {Server} from '../server.js'
import {CHAINLESSCHAIN, CLAUDE_CODE, type Dialect, type Wire} from './dialects.js'

const MAX_SELECTION_LENGTH = 8000
const MAX_DIAGNOSTICS = 10
const QUERY_TIMEOUT_MS = 3000
/** A language server needs a moment to notice that a file has changed. */
const SETTLE_MS = 600

/** Keeps a BOM. False, with nothing written, for a file that is not UTF-8: only the edit tools keep its encoding. */
function replaceText(file: string, before: string, after: string): boolean {
  const stored = statOf(file) ? fs.readFileSync(file, 'utf8') : ''
  const bom = ['', '\uFEFF'].find((mark) => stored === mark + before)
  if (bom === undefined || stored.includes('\uFFFD')) return false
  writeAtomically(file, bom + after, {shared: true})
  return true
}

/** What a connected editor adds to a run. None of it may fail a prompt or an edit. */
export class Editor {
  private readonly dialect: Dialect

  constructor(
    private readonly server: Server,
    private readonly project: Project,
    private readonly mayRead: (path: string) => boolean,
  ) {
    this.dialect = server.definition.source.endsWith('.lock') ? CLAUDE_CODE : CHAINLESSCHAIN
  }

  async selection(signal: AbortSignal): Promise<string | undefined> {
    const {file, text, range} = (await this.dialect.selection(this.wire(signal)).catch(() => undefined)) ?? {}
    if (typeof file !== 'string' || !file) return undefined
    const absolute = path.resolve(this.project.workspace.cwd, file)
    if (!this.mayRead(absolute) || !this.mayRead(resolveLinks(absolute))) return undefined
    if (typeof text !== 'string' || !text.trim()) return `The user has ${this.shown(absolute)} open in their editor.`
    const [first, last] = ['start.line', 'end.line'].map((key) => Number(valueAt(range, key)) + 1)
    const lines = first && last ? `lines ${first}-${last} of ` : ''
    const selected = clip(text, MAX_SELECTION_LENGTH).toWellFormed()
    return `The user has selected ${lines}${this.shown(absolute)} in their editor. It may not be related to the prompt.\n<selection>\n${selected}\n</selection>`
  }

  async diagnostics(files: string[], signal: AbortSignal): Promise<string | undefined> {
    await sleep(SETTLE_MS, undefined, {signal}).catch(() => {})
    const linesOf = async (file: string): Promise<string[]> =>
      (await this.dialect.diagnostics(this.wire(signal), file).catch(() => []))
        .filter(({severity}) => severity === 'error' || severity === 'warning')
        .sort((a, b) => a.severity.localeCompare(b.severity))
        .map(({severity, line, message}) => `${this.shown(file)}:${line + 1}: ${severity}: ${oneLine(message, 300)}`)
    const lines = (await Promise.all(files.filter(this.mayRead).map(linesOf))).flat()
    if (lines.length === 0) return undefined
    const more = lines.length > MAX_DIAGNOSTICS ? [`… and ${lines.length - MAX_DIAGNOSTICS} more`] : []
    return ['The editor now reports:', ...lines.slice(0, MAX_DIAGNOSTICS), ...more].join('\n')
  }

  /** Undefined leaves the question to the terminal. */
  async review({path: file, before, after}: FileChange, {signal, emit}: Channel): Promise<Approval | undefined> {
    if (after === undefined) return undefined
    const proposal = {path: file, before: before ?? '', after, title: `cc: ${this.shown(file)}`}
    const onDisk = (): string | undefined => readUserFile(file, Number.POSITIVE_INFINITY)
    const original = onDisk()
    emit({type: 'progress', text: `Accept or reject the change to ${this.shown(file)} in your editor`})
    const review = await this.dialect.review(this.wire(signal, LONGEST_TIMER_MS), proposal).catch((error: unknown) => {
      if (!signal.aborted) emit({type: 'warning', text: `The editor did not show the change. ${messageOf(error)}`})
    })
    emit({type: 'progress', text: ''})
    await this.dialect.closeReview?.(this.wire(new AbortController().signal), proposal).catch(() => {})
    signal.throwIfAborted()
    if (!review) return undefined
    if (!review.accepted) return {answer: 'no', reason: review.comments}
    const accepted = review.text ?? after
    // Some editors save the file themselves, and others leave that to us.
    if (onDisk() === original) {
      if (accepted === after) return {answer: 'once'}
      if (!replaceText(file, proposal.before, accepted))
        return {answer: 'no', reason: `Make the file read like this instead:\n${accepted}`}
    }
    const amended = onDisk() === after ? '' : ' with changes of their own, so read the file before editing it again'
    return {answer: 'applied', note: `The user accepted the change to ${this.shown(file)} in their editor${amended}.`}
  }

  private shown(file: string): string {
    return displayPath(file, this.project.workspace.cwd)
  }

  private wire(signal: AbortSignal, timeout = QUERY_TIMEOUT_MS): Wire {
    const {server} = this
    return {
      latest: (method) => server.notifications.get(method),
      async call(name, input) {
        if (server.status !== 'connected') throw new Error('It is not connected.')
        const result = await server.request(
          (client) => client.callTool({name, arguments: input}, {signal, timeout}),
          signal,
        )
        const texts = result.content.flatMap((block) => (block.type === 'text' ? block.text : []))
        if (result.isError) throw new Error(oneLine(texts.join(' ')))
        return texts
      },
    }
  }
}
