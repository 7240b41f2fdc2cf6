import {createHash} from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import type {Interfaces} from '@oclif/core'
import {CcError, messageOf, UsageError} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import {valueAt} from '../../core/json.js'
import {listFolder, makePrivateFolder, statOf} from '../../platform/files.js'
import {withLock} from '../../platform/lock.js'
import {resolveTyped} from '../../platform/paths.js'
import {runProcess} from '../../platform/process.js'
import {fenced} from './fence.js'
import {packageIn, refuseMarketplace} from './format.js'
import {MANIFEST} from './manifest.js'
import {CcPlugin} from './plugin.js'
import {PluginPolicy, refuse} from './policy.js'
import {type Entry, pluginsFolder, readRegistry, rootOf, writeRegistry} from './registry.js'
import {LOCAL_PATH, TARBALL} from './source.js'

/** Installs, links and updates through @oclif/plugin-plugins, and mends what that leaves undone. */
export class Installer {
  private readonly folder: string
  /** Local plugins are installed from copies here, so that npm never needs the originals again. */
  private readonly archives: string

  constructor(
    private readonly config: Interfaces.Config,
    private readonly host: Host,
  ) {
    this.folder = pluginsFolder(host.places)
    this.archives = path.join(this.folder, 'archives')
  }

  /** The names of the plugins that it put in place. */
  install(typed: string, flags: string[] = []): Promise<string[]> {
    const source = this.localPath(typed)
    return this.locked(async () => this.add(source ? await this.archive(source) : typed, source, flags))
  }

  link(typed: string, installDependencies?: boolean): Promise<string[]> {
    const root = resolveTyped(typed, process.cwd(), this.host.places.home)
    const name = this.nameOfPluginIn(root)
    refuse(new PluginPolicy(this.host).objectionTo({name}))
    const lacksDependencies = !statOf(path.join(root, 'node_modules')) && statOf(path.join(root, 'package-lock.json'))
    return this.locked(async () => {
      const before = readRegistry(this.folder)
      await this.delegate('plugins:link', [
        root,
        (installDependencies ?? lacksDependencies) ? '--install' : '--no-install',
      ])
      // It keeps an older entry of the same name or folder.
      const others = before.oclif.plugins.filter((entry) => entry.name !== name && entry.root !== root)
      writeRegistry(this.folder, before, [...others, {name, root, type: 'link'}])
      return [name]
    })
  }

  uninstall(argv: string[]): Promise<void> {
    return this.locked(() => this.delegate('plugins:uninstall', argv))
  }

  update(warn: (text: string) => void): Promise<string[]> {
    return this.locked(async () => {
      const entries = readRegistry(this.folder).oclif.plugins.filter(({type}) => type === 'user')
      // npm would run the scripts of them all.
      const policy = new PluginPolicy(this.host)
      for (const {name} of entries) refuse(policy.objectionTo({name}))
      for (const {name, source} of entries) {
        if (source && statOf(source)) await this.add(await this.archive(source), source, [])
        else if (source) warn(`${name} stays as it is, because ${source} is gone.`)
      }
      if (entries.some(({source}) => !source)) await this.delegate('plugins:update', [])
      for (const entry of entries) await this.writeManifest(entry)
      return entries.map(({name}) => name)
    })
  }

  /** @oclif/plugin-plugins would take `some/folder` for a GitHub name. */
  private localPath(typed: string): string | undefined {
    const file = resolveTyped(typed.replace(/^file:(\/\/)?/, ''), process.cwd(), this.host.places.home)
    const looksLocal = LOCAL_PATH.test(typed) || (TARBALL.test(typed) && !typed.includes(':'))
    if (looksLocal && !statOf(file)) throw new UsageError(`There is no file or folder ${file}. Check the path.`)
    return looksLocal || statOf(path.join(file, 'package.json')) ? file : undefined
  }

  private nameOfPluginIn(root: string): string {
    refuseMarketplace(root)
    const name = valueAt(packageIn(root), 'name')
    if (typeof name === 'string') return name
    throw new UsageError(`${root} has no valid package.json with a name. Give the folder of a plugin.`)
  }

  /** Named by its content, so that npm sees a change even when the version has none. */
  private async archive(source: string): Promise<string> {
    const scratch = path.join(this.archives, 'packing')
    makePrivateFolder(scratch)
    let tarball = source
    if (statOf(source)?.isDirectory()) {
      this.nameOfPluginIn(source)
      const packed = await runProcess('npm', ['pack', '--pack-destination', scratch], {cwd: source, env: this.host.env})
      if (packed.code !== 0)
        throw new CcError(`"npm pack" failed in ${source}:\n${packed.stdout}${packed.stderr}`.trim())
      tarball = path.join(scratch, listFolder(scratch)[0]?.name ?? '')
    }
    const bytes = fs.readFileSync(tarball)
    const copy = path.join(this.archives, `${createHash('sha256').update(bytes).digest('hex').slice(0, 16)}.tgz`)
    fs.writeFileSync(copy, bytes)
    fs.rmSync(scratch, {recursive: true})
    return `file:${copy}`
  }

  private async add(spec: string, source: string | undefined, flags: string[]): Promise<string[]> {
    const before = readRegistry(this.folder)
    const named = spec.replace(/(?<!^)@.*/, '')
    // After a failure it uninstalls the name, and would take the working version with it.
    const kept = before.oclif.plugins.filter(({name}) => name !== named)
    writeRegistry(this.folder, before, kept)
    try {
      await this.delegate('plugins:install', [spec, ...flags])
    } catch (error) {
      writeRegistry(this.folder, before)
      const reason = messageOf(error)
        .replace('plugin is invalid', 'its package.json has no "oclif" key, so it is not a plugin.')
        .replace(/.* exited with code \d+$/s, 'npm failed, and says why above.')
        .replace(/.* does not exist in the registry\.$/, 'the npm registry does not have it, or cannot be reached.')
      throw new CcError(`${source ?? spec} was not installed: ${reason}`)
    }
    // It also keeps an older entry, and mixes up two plugins from git servers that it does not know.
    const after = readRegistry(this.folder)
    const fromNpm = after.oclif.plugins.find(({name, url}) => name === named && !url)
    const isNew = ([name, url]: [string, string]): boolean =>
      url !== before.dependencies?.[name] || path.basename(url) === path.basename(spec)
    const added = fromNpm
      ? [fromNpm]
      : Object.entries(after.dependencies ?? {})
          .filter(isNew)
          .map(([name, url]): Entry => ({name, type: 'user', url, source}))
    const others = before.oclif.plugins.filter((old) => !added.some(({name}) => name === old.name))
    writeRegistry(this.folder, after, [...others, ...added])
    for (const entry of added) await this.writeManifest(entry)
    return added.map(({name}) => name)
  }

  /** Without a manifest, every start would import all of a plugin's commands. */
  private async writeManifest(entry: Entry): Promise<void> {
    const plugin = new CcPlugin(entry.name, rootOf(this.folder, entry), 'installed')
    await plugin.load()
    if (!plugin.hasManifest && plugin.manifest && !plugin.problem)
      fs.writeFileSync(path.join(plugin.root, MANIFEST), JSON.stringify(plugin.manifest))
  }

  /** What npm says goes to stderr. */
  private async delegate(id: string, argv: string[]): Promise<void> {
    const Command = await this.config.plugins.get('@oclif/plugin-plugins')?.findCommand(id, {must: true})
    if (!Command) throw new CcError('@oclif/plugin-plugins is missing. Install cc again.')
    await new Promise((resolve, fail) => {
      const sink = {write: (text: string) => void process.stderr.write(text), fail}
      fenced(sink, async () => Command.run(argv, this.config)).then(resolve, fail)
    })
  }

  private locked<Result>(work: () => Promise<Result>): Promise<Result> {
    return withLock(`${this.folder}.lock`, async () => {
      try {
        return await work()
      } finally {
        const used = Object.values(readRegistry(this.folder).dependencies ?? {}).map((range) => path.basename(range))
        for (const {name} of listFolder(this.archives))
          if (!used.includes(name)) fs.rmSync(path.join(this.archives, name), {recursive: true, force: true})
      }
    })
  }
}
