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

export type DefinitionKind = 'commands' | 'skills' | 'agents' | 'output-styles'

/** A plugin's JSON file, read as a settings file is. */
export interface PluginFile {
  file: string
  text: string
  values: JsonObject
}

/** What one plugin adds to a run, beside its commands and tools. */
export interface Bundle {
  plugin: string
  /** Its key in `enabledPlugins`. Without one, it is always on. */
  id?: string
  /** It was given with `--plugin-dir`. */
  forRun?: boolean
  /** It is off until a setting switches it on. */
  optIn?: boolean
  /** The only project that it is installed for. */
  onlyIn?: string
  /** Reads the rest of it, which a plugin that is off is spared. */
  open?(): Bundle
  /** What `open` found wrong. */
  problem?: string
  /** Its own folder, which `${CLAUDE_PLUGIN_ROOT}` stands for. */
  root?: string
  /** The folder of its Markdown commands, skills and agents. */
  folder?: string
  /** In place of `folder`, in Claude Code's format: the files and folders of each kind. */
  paths?: Partial<Record<DefinitionKind, readonly string[]>>
  /** Hooks that run as commands, under `hooks`. */
  hookFiles?: readonly PluginFile[]
  /** For its hooks and its Markdown. */
  variables?: Record<string, string>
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
