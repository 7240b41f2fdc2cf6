import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {oneLine} from '../../core/text.js'
import {Store} from '../../engine/checkpoints/store.js'
import {uncoveredSection, withShownPaths} from '../../engine/checkpoints/wording.js'

export default class CheckpointCreate extends CcCommand {
  static override description = "Take a snapshot of this project's files"
  static override examples = ['cc checkpoint create', 'cc checkpoint create "before the upgrade" --json']
  static override strict = false
  static override args = {label: Args.string({description: 'Words to know it by', ignoreStdin: true})}
  static override flags = {
    'add-dir': Flags.string({description: 'Another folder to cover', multiple: true, multipleNonGreedy: true}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(CheckpointCreate)
    const project = this.openProject({addDirs: flags['add-dir']})
    const store = new Store(project)
    const result = await store.locked(async () => {
      const snapshot = await store.scan()
      const {id} = store.record(snapshot, {kind: 'manual', label: oneLine(argv.join(' '))})
      return {id, uncovered: withShownPaths(snapshot.uncovered(), project.workspace)}
    })
    this.report(flags.json, result, () => [`Created ${result.id}.`, ...uncoveredSection(result.uncovered)].join('\n'))
  }
}
