import {Flags} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {SessionCommand, sessionIdArg} from '../../cli/session-command.js'
import {UsageError} from '../../core/errors.js'
import {conversationMarkdown} from '../../features/sessions/markdown.js'
import {readTranscript} from '../../features/sessions/transcript.js'
import {statOf, writeAtomically} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'

export default class SessionExport extends SessionCommand {
  static override description = 'Write a conversation as Markdown, or as JSON'
  static override examples = ['cc session export 5e2b -o review.md', 'cc session export 5e2b --json']
  static override args = sessionIdArg
  static override flags = {
    output: Flags.string({char: 'o', helpValue: 'FILE', description: 'Write to this file, not to stdout'}),
    force: Flags.boolean({char: 'f', description: 'Replace the file if it exists'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(SessionExport)
    const transcript = readTranscript(this.openStore().find(args.id), (text) => this.warn(text))
    const markdown = (): string => conversationMarkdown(transcript.messages)
    if (flags.output === undefined) return this.report(flags.json, transcript, () => markdown().trimEnd())
    const {workspace, host} = this.openProject()
    const file = resolveTyped(flags.output, workspace.cwd, host.places.home)
    const existing = statOf(file)
    if (existing && !existing.isFile())
      throw new UsageError(`${file} is not a regular file. Give --output a file name.`)
    if (existing && !flags.force) throw new UsageError(`${file} exists, and was left alone. Add --force to replace it.`)
    writeAtomically(file, flags.json ? `${JSON.stringify(transcript, null, 2)}\n` : markdown(), {shared: true})
    this.report(flags.json, {id: transcript.id, file}, () => `Saved the conversation to ${file}`)
  }
}
