import {CcCommand, jsonFlag} from '../../cli/command.js'
import {createGate} from '../../engine/permissions/gate.js'
import {loadMemory} from '../../features/memory/chain.js'
import {describeChain} from '../../features/memory/report.js'

export default class MemoryFiles extends CcCommand {
  static override description = 'List the memory files that the agent loads here, with their imports'
  static override examples = ['cc memory files', 'cc memory files --json']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(MemoryFiles)
    const project = this.openProject()
    const gate = createGate(project, {sandboxed: false, canRestore: () => false, warn: (text) => this.warn(text)})
    const {files, problems} = loadMemory(project, (path) => gate.mayRead(path))
    for (const problem of problems) this.warn(problem)
    const listed = files.map(({text, ...file}) => ({...file, characters: text.length}))
    this.report(flags.json, listed, () => describeChain({files, problems: []}, project))
  }
}
