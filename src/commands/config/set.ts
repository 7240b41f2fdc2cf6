import {Args} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {ConfigCommand, keyArg, scopeFlag} from '../../cli/config-command.js'
import {UsageError} from '../../core/errors.js'

export default class ConfigSet extends ConfigCommand {
  static override description = 'Store a setting'
  static override examples = [
    'cc config set llm.provider deepseek',
    'cc config set llm.apiKey - < key.txt',
    `cc config set llm.pricing.qwen3.8-max '{"input": 1.2, "output": 6}'`,
  ]
  // oclif's own message for a word too many would quote it, and it may be part of a key.
  static override strict = false
  static override args = {
    ...keyArg,
    value: Args.string({description: 'Text or JSON; - reads it from stdin', ignoreStdin: true}),
  }
  static override flags = {...scopeFlag, ...jsonFlag}

  async run(): Promise<void> {
    const {args, argv, flags} = await this.parse(ConfigSet)
    const [key = '', value] = args.value === undefined ? args.key.split(/=(.*)/s) : [args.key, args.value]
    if (value === undefined || argv.length > 2)
      throw new UsageError('Give a name and one value, in quotes if it has spaces: cc config set llm.model NAME')
    await this.set(flags.json, flags.scope, key, value)
  }
}
