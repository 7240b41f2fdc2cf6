import {Command} from '@oclif/core'
import type {Conversation, PluginContext, ToolOptions} from 'cc-agent/plugin'
import {ReferencesRequest} from 'vscode-languageserver-protocol/node'
import {findPlaces, SYMBOL_ARGS, SYMBOL_FLAGS} from '../../symbols.js'

export default class References extends Command {
  static override description = 'Find every use of a symbol, with a language server'
  static override examples = ['cc lsp references src/cart.py total']
  static override args = SYMBOL_ARGS
  static override flags = SYMBOL_FLAGS
  static tool: ToolOptions = {readOnly: true, timeout: 130}
  declare cc?: Conversation
  declare ccContext: PluginContext

  async run(): Promise<void> {
    const {args, flags} = await this.parse(References)
    this.log(
      await findPlaces(this, {...args, ...flags}, (rpc, place) =>
        rpc.sendRequest(ReferencesRequest.method, {...place, context: {includeDeclaration: true}}),
      ),
    )
  }
}
