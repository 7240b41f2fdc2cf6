import {grantTrust, readGrants, revokeTrust} from '../../config/trust.js'
import {listGrants} from '../../config/trust-report.js'
import type {Call} from '../../engine/commands/index.js'

export async function trust(call: Call<{revoke?: boolean; status?: boolean; json?: boolean}>): Promise<void> {
  const {flags} = call
  const project = call.openProject()
  const root = project.workspace.projectRoot
  if (flags.revoke) {
    const revoked = await revokeTrust(project)
    const text = revoked ? `${root} is no longer trusted.` : `${root} had no stored trust.`
    return call.report(flags.json, {project: root, trusted: project.trust.trusted, revoked}, () => text)
  }
  const grants = listGrants(flags.status ? readGrants(project) : await grantTrust(project))
  const {lapsed, withheld} = project.trust
  // The hooks of a folder above may still wait.
  const trusted = project.trust.trusted && withheld.length === 0
  call.report(flags.json, {project: root, trusted, lapsed, grants}, () => {
    const state = trusted ? 'is trusted' : lapsed ? 'has changed since it was trusted' : 'is not trusted'
    if (grants.length === 0) return `${root} ${state}. Its settings grant nothing.`
    const lines = grants.map(({file, key, summary}) => `  ${file}  ${key}: ${summary}`)
    return [`${root} ${state}. ${trusted ? 'It grants' : '`cc trust` would grant'}:`, ...lines].join('\n')
  })
}
