import {Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../cli/command.js'
import {grantTrust, readGrants, revokeTrust} from '../config/trust.js'
import {listGrants} from '../config/trust-report.js'

export default class Trust extends CcCommand {
  static override description = "Let this project's settings grant permissions and run hooks, until they change"
  static override examples = ['cc trust --status', 'cc trust', 'cc trust --revoke']
  static override flags = {
    revoke: Flags.boolean({description: 'Forget the trust of this project and its worktrees', exclusive: ['status']}),
    status: Flags.boolean({description: 'Show what trust would grant, and change nothing'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Trust)
    const project = this.openProject()
    const root = project.workspace.projectRoot
    if (flags.revoke) {
      const revoked = await revokeTrust(project)
      const text = revoked ? `${root} is no longer trusted.` : `${root} had no stored trust.`
      return this.report(flags.json, {project: root, trusted: project.trust.trusted, revoked}, () => text)
    }
    const grants = listGrants(flags.status ? readGrants(project) : await grantTrust(project))
    const {lapsed, withheld} = project.trust
    // The hooks of a folder above may still wait.
    const trusted = project.trust.trusted && withheld.length === 0
    this.report(flags.json, {project: root, trusted, lapsed, grants}, () => {
      const state = trusted ? 'is trusted' : lapsed ? 'has changed since it was trusted' : 'is not trusted'
      if (grants.length === 0) return `${root} ${state}. Its settings grant nothing.`
      const lines = grants.map(({file, key, summary}) => `  ${file}  ${key}: ${summary}`)
      return [`${root} ${state}. ${trusted ? 'It grants' : '`cc trust` would grant'}:`, ...lines].join('\n')
    })
  }
}
