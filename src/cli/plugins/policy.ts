// What managed settings say of plugins. It is read before any of them is loaded.
import {managedLayers} from '../../config/layers.js'
import {pluginSwitches} from '../../config/plugin-choice.js'
import {policyRefusal} from '../../config/policy.js'
import {Settings} from '../../config/settings.js'
import type {UsageError} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import {ALLOWED_MARKETPLACES, ALLOWED_PLUGINS, BLOCKED_MARKETPLACES, PLUGIN_SETTINGS} from './settings.js'
import {describeSource, matcherOf, type Source} from './source.js'

export interface Candidate {
  name: string
  marketplace?: string
}

export const idOf = ({name, marketplace}: Candidate): string => (marketplace ? `${name}@${marketplace}` : name)

function names(entry: string, plugin: Candidate): boolean {
  const forms = [plugin.name, idOf(plugin), ...(plugin.marketplace ? [`*@${plugin.marketplace}`] : [])]
  return forms.some((form) => form.toLowerCase() === entry.trim().toLowerCase())
}

/** Each policy file's list binds, so that one file cannot widen another's. */
export class PluginPolicy {
  readonly settings: Settings

  constructor(host: Host) {
    this.settings = new Settings(managedLayers(host), PLUGIN_SETTINGS)
  }

  get listsPlugins(): boolean {
    return this.settings.find(ALLOWED_PLUGINS) !== undefined
  }

  objectionTo(plugin: Candidate): UsageError | undefined {
    const id = idOf(plugin)
    const switched = pluginSwitches(this.settings.layers).get(id)
    if (switched?.value === false)
      return policyRefusal(switched.layer.file, `switches the plugin ${id} off`, 'Go on without it')
    const list = this.settings.all(ALLOWED_PLUGINS).find(({value}) => !value.some((entry) => names(entry, plugin)))
    const advice = list?.value.length ? `Use one of ${list.value.join(', ')}` : 'Go on without it'
    return list && policyRefusal(list.layer.file, `does not allow the plugin ${id}`, advice)
  }

  /** A source that is not known is on no list. A block that cannot be read may mean any source. */
  objectionToSource(source: Source | undefined): UsageError | undefined {
    const blocks = this.settings.all(BLOCKED_MARKETPLACES)
    const isListed = ({value}: {value: unknown[]}): boolean =>
      source !== undefined && value.some((entry) => matcherOf(entry)?.(source))
    const omission = this.settings.all(ALLOWED_MARKETPLACES).find((each) => !isListed(each))
    for (const {value, layer} of omission ? [...blocks, omission] : blocks) {
      const slip = value.find((entry) => !matcherOf(entry))
      if (slip !== undefined)
        return policyRefusal(layer.file, `lists ${JSON.stringify(slip)}, which cannot be read as a source`, 'Mend it')
    }
    const list = blocks.find(isListed) ?? omission
    const rule = `does not allow plugins from ${source ? describeSource(source) : 'an unknown source'}`
    return list && policyRefusal(list.layer.file, rule, 'Use a marketplace that it allows')
  }

  /** For a plugin in Claude Code's format. `source` is its marketplace's, or its own if it has none. */
  objectionToClaudePlugin(plugin: Candidate, source: Source | undefined): UsageError | undefined {
    return this.objectionTo(plugin) ?? this.objectionToSource(source)
  }
}

export function refuse(objection: UsageError | undefined): void {
  if (objection) throw objection
}
