import fs from 'node:fs'
import type {Entry} from '../../../core/entries.js'
import {messageOf, UsageError} from '../../../core/errors.js'
import type {RunRecord} from '../../../core/run-record.js'
import type {Conversation} from '../../../engine/conversation.js'
import {createPricer} from '../../../engine/pricing/index.js'
import {resolveLinks, statOf, writeAtomically} from '../../../platform/files.js'
import {ancestorsOf} from '../../../platform/paths.js'
import {runOf} from '../runs.js'
import {subAgentLogs} from '../transcript.js'
import {reportPage} from './page.js'

/** The page of `--report FILE`. */
export class ReportFile {
  private readonly file: string
  private unlogged: RunRecord | undefined
  private isWritten = false

  /** A place that cannot be written is refused now, before anything is paid for. */
  constructor(path: string) {
    this.file = resolveLinks(path)
    if (statOf(this.file)?.isFile() === false)
      throw new UsageError(`${path} is not a regular file. Give --report a file name, such as report.html.`)
    const folder = ancestorsOf(this.file).find((each) => each !== this.file && fs.existsSync(each))
    try {
      fs.accessSync(`${folder}/`, fs.constants.W_OK)
    } catch (error) {
      throw new UsageError(`The report cannot be written: ${messageOf(error)} Give --report another path.`)
    }
  }

  /** Takes how a run ended, and the entries that it added to the log. */
  note(run: {subtype: string; result: string; duration_ms: number}, added: readonly Entry[]): void {
    const {subtype, result, duration_ms: durationMs} = run
    this.unlogged = added.some(runOf) ? undefined : {subtype, result, durationMs, attempts: [], notes: []}
  }

  /** From the conversation in memory, which may have no log. The run's result stands even if this fails. */
  async write(conversation: Conversation | undefined, warn: (text: string) => void): Promise<void> {
    if (this.isWritten) return
    this.isWritten = true
    try {
      const {session} = conversation ?? {}
      const source = {
        id: session?.id ?? '',
        entries: session?.entries ?? [],
        subAgentLogs: session ? subAgentLogs(session, warn) : [],
        unlogged: this.unlogged,
      }
      const price = conversation ? createPricer(conversation.project) : async () => undefined
      const page = await reportPage(conversation?.hideKeys(source) ?? source, price)
      // The run could otherwise have the page written where it may not write itself.
      if (resolveLinks(this.file) !== this.file) throw new Error('Its path became a link during the run.')
      writeAtomically(this.file, page, {shared: true})
    } catch (error) {
      warn(`The report ${this.file} was not written: ${messageOf(error)} Try "cc session export ID --html".`)
    }
  }
}
