import {UsageError} from '../../core/errors.js'
import CheckpointList from './list.js'

export default class Checkpoint extends CheckpointList {
  static override description = 'List, take, compare and restore snapshots of your files'
  static override examples = ['cc checkpoint', 'cc checkpoint show cp0003 --diff', 'cc checkpoint restore cp0003']
  static override strict = false
  static slash = {category: 'Conversation', argumentHint: '[list | create | show | restore | delete | prune]'}

  override async run(): Promise<void> {
    const [word = '-'] = this.argv
    if (!word.startsWith('-'))
      throw new UsageError(`"${word}" is not a checkpoint command. Use list, create, show, restore, delete or prune.`)
    await super.run()
  }
}
