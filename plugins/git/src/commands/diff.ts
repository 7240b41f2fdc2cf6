import {Command, Flags} from '@oclif/core'
import type {Conversation, SlashOptions} from 'cc-agent/plugin'
import {Repository} from '../changes.js'

export default class Diff extends Command {
  static override description = 'Show the uncommitted changes, new files included'
  static override examples = ['cc diff', 'cc diff --staged', 'cc diff --json']
  static override enableJsonFlag = true
  static override flags = {staged: Flags.boolean({description: 'Only what is staged'})}
  static slash: SlashOptions = {category: 'Git', argumentHint: '[--staged]', readOnly: true}
  declare cc?: Conversation

  async run(): Promise<{diff: string}> {
    const {flags} = await this.parse(Diff)
    const diff = await (await Repository.open(this.cc)).diff({staged: flags.staged, forModel: false})
    // A file's control characters must not drive the terminal.
    const shown = diff.replace(
      /[^\P{Cc}\n\t\r]/gu,
      (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`,
    )
    this.log(shown || 'No changes.')
    return {diff}
  }
}
