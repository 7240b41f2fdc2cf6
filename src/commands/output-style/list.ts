import {CcCommand, jsonFlag} from '../../cli/command.js'
import {formatTable} from '../../core/table.js'
import {listOutputStyles} from '../../features/output-styles/styles.js'

export default class OutputStyleList extends CcCommand {
  static override description = 'List the output styles'
  static override examples = ['<%= config.bin %> output-style list']
  static override flags = {...jsonFlag}

  async run(): Promise<void> {
    const {flags} = await this.parse(OutputStyleList)
    const {styles, problems} = listOutputStyles(this.openProject())
    for (const problem of problems) this.warn(problem)
    this.report(
      flags.json,
      styles.map(({name, description, source, file}) => ({name, description, source, file})),
      () => formatTable(styles.map(({name, source, description}) => [name, source, description])),
    )
  }
}
