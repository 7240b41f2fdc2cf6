import {Args, Command} from '@oclif/core'
import type {Conversation, Prompt, SlashOptions} from 'cc-agent/plugin'
import {Repository} from '../changes.js'

export default class Commit extends Command {
  static override description = 'Have the agent commit the staged changes, or all'
  static override examples = ['cc agent -p /commit --permission-mode acceptEdits', 'cc commit "closes the cart bug"']
  static override strict = false
  static override args = {note: Args.string({description: 'What to keep in mind', ignoreStdin: true})}
  static slash: SlashOptions = {kind: 'prompt', category: 'Git', argumentHint: '[note]'}
  declare cc?: Conversation

  async run(): Promise<Prompt | undefined> {
    const {argv} = await this.parse(Commit)
    const repository = await Repository.open(this.cc)
    const staged = await repository.diff({staged: true})
    const diff = staged || (await repository.diff())
    if (diff === '') return void this.log('There is nothing to commit.')
    const subjects = (await repository.hasCommits()) && (await repository.git(['log', '-10', '--format=%s']))
    const parts = [
      staged
        ? 'Commit the staged changes below, and stage nothing more.'
        : 'Commit the changes below. Stage them by name, leaving out secrets and build output.',
      'Make one commit whose message says what changed and why. Do not amend, push or skip hooks.',
      argv.length > 0 && `The user adds: ${argv.join(' ')}`,
      subjects && `Follow the style of the recent subjects:\n${subjects.trimEnd()}`,
      `<diff>\n${diff}\n</diff>`,
    ]
    return parts.filter(Boolean).join('\n\n')
  }
}
