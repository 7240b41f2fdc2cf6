import {Args} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {ConfigCommand, scopeFlag} from '../../cli/config-command.js'
import {UsageError} from '../../core/errors.js'

export default class Config extends ConfigCommand {
  static override description = 'Show or change settings'
  static override examples = ['cc config', 'cc config get llm.model', 'cc config set llm.provider ollama']
  static override strict = false
  static slash = {category: 'Tools', argumentHint: '[key | key=value]'}
  static override args = {setting: Args.string({description: 'A key to show, or key=value', ignoreStdin: true})}
  static override flags = {...scopeFlag, ...jsonFlag}

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Config)
    const [key, value] = argv.join(' ').split(/\s*=\s*(.*)/s)
    if (/\s/.test(key ?? '')) throw new UsageError('Give a key, key=value, or one of get, set, unset and list.')
    if (!key) this.list(flags.json)
    else if (value === undefined) this.get(flags.json, key)
    else await this.set(flags.json, flags.scope, key, value)
  }
}
