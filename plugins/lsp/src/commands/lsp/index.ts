import {Command} from '@oclif/core'
import type {PluginContext, SlashOptions} from 'cc-agent/plugin'
import {definitionsOf} from '../../definitions.js'
import {NEEDS_TRUST, startedServers} from '../../servers.js'

export default class Lsp extends Command {
  static override description = 'List the language servers that check edits'
  static override examples = ['cc lsp']
  static slash: SlashOptions = {category: 'Tools'}
  declare ccContext: PluginContext

  async run(): Promise<void> {
    await this.parse(Lsp)
    const cc = this.ccContext
    const definitions = definitionsOf(cc)
    for (const {name, command, args, languages} of definitions) {
      const server = startedServers(cc).get(name)
      const state = server ? (server.trouble ?? 'running') : 'starts at its first use'
      this.log(`${name} (${Object.keys(languages).join(' ')}): ${[command, ...args].join(' ')}; ${state}`)
    }
    if (definitions.length > 0 && !cc.trusted) this.log(NEEDS_TRUST)
    if (definitions.length > 0) return
    this.log(
      cc.settings.enabled
        ? 'No known language server is on PATH. Install one, or describe yours under plugins.lsp.servers.'
        : 'Language servers are off. To use those on PATH, run "cc config set plugins.lsp.enabled true".',
    )
  }
}
