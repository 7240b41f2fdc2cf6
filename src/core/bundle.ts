import type {ProviderDeclaration} from '../plugin-api.js'
import type {JsonObject} from './json.js'
import type {SettingDefinition} from './setting.js'

/** A file of a plugin's code. It is imported at its first use. */
export interface PluginModule {
  file: string
  /**
   * Hands its export to `use`, kept off the terminal and from ending the process. Rejects when `signal` aborts,
   * whether or not the code stops. `warn` is told of what fails later.
   */
  run<Result>(
    use: (exported: unknown) => Result | Promise<Result>,
    scope: {signal: AbortSignal; warn(text: string): void},
  ): Promise<Result>
}

/** A hook that runs in this process. Its fields are as the plugin wrote them, and the hooks' reader checks them. */
export interface PluginHook {
  event: string
  matcher?: unknown
  timeout?: unknown
  module: PluginModule
}

export interface PluginProvider extends Omit<ProviderDeclaration, 'module'> {
  name: string
  module: PluginModule
}

/** What one plugin adds to a run, beside its commands and tools. */
export interface Bundle {
  plugin: string
  /** Its own folder, which `${CLAUDE_PLUGIN_ROOT}` stands for. */
  root?: string
  /** The folder of its Markdown commands, skills and agents. */
  folder?: string
  /** Values as in a settings file, which rank below all of the user's. */
  layer?: {file: string; values: JsonObject}
  /** Its own settings, under `plugins.NAME`. */
  settings?: readonly SettingDefinition[]
  /** Its hooks, tools and observer are left out until one of these settings of its own, or `$VARIABLE`s, is set. */
  activatedBy?: readonly string[]
  hooks?: readonly PluginHook[]
  providers?: readonly PluginProvider[]
  observer?: PluginModule
}

/** The group of a plugin's settings. A dot in its name would part the key. */
export const settingsKeyOf = (plugin: string): string => `plugins.${plugin.replaceAll('.', '-')}`
