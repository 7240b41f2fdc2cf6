import {CcCommand} from '../cli/command.js'

export default class Doctor extends CcCommand {
  static override description = 'Check the set-up'

  async run(): Promise<void> {
    await this.parse(Doctor)
    this.log(this.openProject().workspace.cwd)
  }
}
