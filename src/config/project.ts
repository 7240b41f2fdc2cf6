import fs from 'node:fs'
import path from 'node:path'
import type {Bundle} from '../core/bundle.js'
import type {Catalog} from '../core/catalog.js'
import {UsageError} from '../core/errors.js'
import {type Env, type Host, isSwitchOn, type Workspace} from '../core/host.js'
import {isJsonObject} from '../core/json.js'
import {type ProjectOptions, SETTING_SOURCES} from '../core/run-options.js'
import {resolveLinks, statOf} from '../platform/files.js'
import {findGitRoot, keepOutOfGit} from '../platform/git.js'
import {ancestorsOf, isInside, resolveTyped} from '../platform/paths.js'
import {editJsonFile, type JsonEdit} from './json-file.js'
import {CONFIG_FORMAT, isProjectLayer, pluginLayers, readLayers, SET_UP_FOLDERS, settingsFile} from './layers.js'
import {activeBundles} from './plugin-choice.js'
import {ADDITIONAL_DIRECTORIES, ENV} from './project-settings.js'
import {Settings} from './settings.js'
import {applyTrust, keepingTrust, type Trust} from './trust.js'

interface Loaded {
  workspace: Workspace
  settings: Settings
  trust: Trust
  env: Env
  bundles: readonly Bundle[]
}

/** The nearest folder with a `.claude/` up to the top of the repository; else that top, or `cwd` itself. */
function findProjectRoot(cwd: string, gitRoot: string | undefined, home: string): string {
  const top = gitRoot ?? cwd
  const hasSetUp = (folder: string): boolean =>
    folder !== home && SET_UP_FOLDERS.some((name) => fs.existsSync(path.join(folder, name)))
  return ancestorsOf(cwd).find((folder) => isInside(top, folder) && hasSetUp(folder)) ?? top
}

/** Whether `--setting-sources` lets in what has this scope. It has no say over a policy, a flag or our own config. */
export function readsFrom({settingSources}: ProjectOptions, scope: string): boolean {
  const source = SETTING_SOURCES.find((name) => name === scope)
  return !source || !settingSources || settingSources.includes(source)
}

const trustsThisRun = ({trust}: ProjectOptions, {env}: Host): boolean =>
  trust === true || isSwitchOn(env.CC_TRUST, false)

/** The process's variables under those of the settings' `env`. A project never sets one of ours. */
function environmentOf(settings: Settings, base: Env): Env {
  const env = {...base}
  for (const {value, layer} of settings.all(ENV).reverse()) {
    const fromProject = isProjectLayer(layer)
    for (const [name, text] of Object.entries(isJsonObject(value) ? value : {}))
      if (!(fromProject && /^CC_/i.test(name))) env[name] = String(text)
  }
  return env
}

/**
 * A working directory with the settings that apply in it.
 * Its parts are replaced, never changed, so what is derived from one can be cached by identity.
 */
export class Project {
  private loaded: Loaded

  constructor(
    readonly host: Host,
    private currentOptions: ProjectOptions,
    readonly catalog: Catalog,
  ) {
    this.loaded = this.load(currentOptions)
  }

  get options(): Readonly<ProjectOptions> {
    return this.currentOptions
  }

  get workspace(): Workspace {
    return this.loaded.workspace
  }

  get settings(): Settings {
    return this.loaded.settings
  }

  get trust(): Trust {
    return this.loaded.trust
  }

  get env(): Env {
    return this.loaded.env
  }

  /** The plugins that are on here. */
  get bundles(): readonly Bundle[] {
    return this.loaded.bundles
  }

  get safeMode(): boolean {
    return this.currentOptions.safeMode === true
  }

  get trustedForThisRun(): boolean {
    return trustsThisRun(this.currentOptions, this.host)
  }

  /** Reads the files again, with any changed options. If that fails, nothing changes. */
  reload(changes: Partial<ProjectOptions> = {}): void {
    const options = {...this.currentOptions, ...changes}
    this.loaded = this.load(options)
    this.currentOptions = options
  }

  /** Edits one of the files that we may write, and returns its path. */
  async edit(scope: Parameters<typeof settingsFile>[0], plan: Parameters<typeof editJsonFile>[1]): Promise<string> {
    const file = settingsFile(scope, this.host.places, this.workspace.projectRoot)
    const versioned: typeof plan = (current) => {
      const stamp: JsonEdit[] = current.version === undefined ? [{path: ['version'], value: CONFIG_FORMAT}] : []
      return [...stamp, ...plan(current)]
    }
    const write = (): Promise<void> =>
      scope === 'config' ? editJsonFile(file, versioned) : editJsonFile(file, plan, {shared: true})
    const isNew = !statOf(file)
    await (scope === 'local' || scope === 'project' ? keepingTrust(this, write) : write())
    if (scope === 'local' && isNew) await keepOutOfGit(file, this.host.env)
    this.reload()
    return file
  }

  /** The real path of a folder that the user named. */
  folderAt(typed: string, from: string): string {
    const folder = resolveTyped(typed, from, this.host.places.home)
    if (!statOf(folder)?.isDirectory()) throw new UsageError(`There is no folder ${folder}. Check the path.`)
    return resolveLinks(folder)
  }

  private load(options: ProjectOptions): Loaded {
    const {host} = this
    const cwd = this.folderAt(options.cwd, '/')
    const gitRoot = findGitRoot(cwd)
    const where = {cwd, gitRoot, projectRoot: findProjectRoot(cwd, gitRoot, host.places.home)}
    const trustedForThisRun = trustsThisRun(options, host)
    const {bundles = []} = options
    const definitions = [...this.catalog.settings, ...bundles.flatMap(({settings = []}) => settings)]
    const {layers, trust} = applyTrust(
      readLayers(host, where, options.settings).filter(({scope}) => readsFrom(options, scope)),
      host,
      where,
      trustedForThisRun,
      definitions,
    )
    const active = activeBundles(bundles, layers, where)
    const settings = new Settings([...layers, ...pluginLayers(active)], definitions)
    const roots = [
      cwd,
      ...(options.addDirs ?? []).map((folder) => this.folderAt(folder, cwd)),
      ...settings
        .get(ADDITIONAL_DIRECTORIES)
        .map((folder) => resolveLinks(resolveTyped(folder, where.projectRoot, host.places.home))),
    ]
    const workspace = {...where, roots: [...new Set(roots)]}
    return {workspace, settings, trust, env: environmentOf(settings, host.env), bundles: active}
  }
}
