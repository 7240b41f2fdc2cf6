import type {Project} from '../config/project.js'
import {CcError} from '../core/errors.js'
import type {Report} from '../features/mcp/bridges/report.js'
import {CcCommand, jsonFlag} from './command.js'

/** The base of the `cc ide` and `cc pdh` commands, which differ only in the report that they make. */
export abstract class BridgeCommand extends CcCommand {
  static override flags = jsonFlag

  protected abstract examine: (project: Project) => Report | Promise<Report>

  async run(): Promise<void> {
    const {flags} = await this.parse(BridgeCommand)
    const {data, text, failure} = await this.examine(this.openProject())
    this.report(flags.json, data, () => text)
    if (failure) throw new CcError(failure)
  }
}
