import {CcCommand, jsonFlag} from '../../cli/command.js'
import {keyArg, scopeFlag} from '../../cli/config-command.js'
import {settingPath, valueUnder} from '../../cli/config-edit.js'
import {switchProvider} from '../../engine/providers/stored.js'

export default class ConfigUnset extends CcCommand {
  static override description = 'Remove a stored setting'
  static override examples = ['cc config unset llm.model', 'cc config unset outputStyle --scope local']
  static override args = keyArg
  static override flags = {...scopeFlag, ...jsonFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(ConfigUnset)
    const path = settingPath(args.key)
    const key = path.join('.')
    let removed = false
    const file = await this.openProject().edit(flags.scope, (current) => {
      removed = valueUnder(current, path) !== undefined
      if (!removed) return []
      return key === 'llm.provider' ? switchProvider(current, undefined) : [{path, value: undefined}]
    })
    this.report(flags.json, {key, file, removed}, () =>
      removed ? `Removed ${key} from ${file}.` : `${file} has no ${key}.`,
    )
  }
}
