import {Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../cli/command.js'
import {describeInit, initProject} from '../features/memory/init.js'

export default class Init extends CcCommand {
  static override description = "Write a cc.md with this folder's build and test commands, without a model"
  static override examples = ['cc init', 'cc init --force']
  static slash = {category: 'Context', argumentHint: '[--force]'}
  static override flags = {
    force: Flags.boolean({description: 'Replace an existing cc.md, keeping its notes and a copy'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Init)
    const result = await initProject(this.openProject(), flags.force === true)
    this.report(flags.json, result, () => describeInit(result))
  }
}
