// Decides what a name given to `cc plugins install` stands for, and hands it to the installer of its format.
import path from 'node:path'
import type {Interfaces} from '@oclif/core'
import type {Project} from '../../config/project.js'
import {CcError, messageOf, UsageError} from '../../core/errors.js'
import {tryParseJson, valueAt} from '../../core/json.js'
import {nearestName} from '../../core/nearest.js'
import {readUserFile, statOf} from '../../platform/files.js'
import {runProcess} from '../../platform/process.js'
import {PLUGIN_JSON} from './claude/contents.js'
import {fetchSource, withScratch} from './claude/fetch.js'
import {ClaudeInstaller} from './claude/installer.js'
import {isNamed, knownMarketplaces, type Marketplace} from './claude/marketplace.js'
import {isClaudeFormat, packageIn, refuseMarketplace} from './format.js'
import {Installer} from './installer.js'
import {declaredSource, listedAs} from './needed.js'
import {PluginPolicy, refuse} from './policy.js'
import {LOCAL_PATH, type Source, typedSource} from './source.js'

type Warn = (text: string) => void

export const RIGHTS_NOTICE =
  'A plugin runs with your rights, outside the permission rules and the sandbox. Add only those that you trust.'

/** One that only the settings name is added first. */
async function marketplaceFor(name: string, project: Project, warn: Warn): Promise<Marketplace | undefined> {
  const {host} = project
  const find = (): Marketplace | undefined => knownMarketplaces(host.places).find(isNamed(name))
  const source = find() ? undefined : declaredSource(project, name)
  if (source) await new ClaudeInstaller(host, warn).addMarketplace(source, name)
  return find()
}

/** Only from a marketplace: a bare name in a project's settings must not fetch whatever npm has under it. */
export async function installNeeded(id: string, project: Project, warn: Warn): Promise<string> {
  const listed = listedAs(id)
  if (!listed) throw new CcError(`${id} names no marketplace. Give its address to "cc plugins install".`)
  refuse(new PluginPolicy(project.host).objectionTo(listed))
  const marketplace = await marketplaceFor(listed.marketplace, project, warn)
  if (marketplace) return new ClaudeInstaller(project.host, warn).installListed(listed.name, marketplace, true)
  throw new CcError(`${id} is from a marketplace that you do not have. Add it with "cc plugins marketplace add".`)
}

const isVersion = (word: string): boolean => /^[\d^~<>=*]|^latest$/.test(word)

/** Keeps a slip in a marketplace's name from fetching whatever npm has under the plugin's. */
function refuseSlip({name, marketplace}: {name: string; marketplace: string}, {host}: Project): void {
  const known = knownMarketplaces(host.places).map((each) => each.name)
  const meant = isVersion(marketplace) ? undefined : nearestName(marketplace, known)
  if (meant)
    throw new UsageError(
      `You have no marketplace named ${marketplace}. Did you mean ${name}@${meant}? For a package on npm, give its version.`,
    )
}

export class Installation {
  private readonly policy: PluginPolicy

  constructor(
    private readonly config: Interfaces.Config,
    private readonly project: Project,
    private readonly warn: Warn,
    /** For npm. */
    private readonly flags: string[],
  ) {
    this.policy = new PluginPolicy(project.host)
  }

  /** The ids of the plugins that it put in place. */
  async install(typed: string): Promise<string[]> {
    const {project, warn} = this
    const {host} = project
    const source = typedSource(typed, project.workspace.cwd, host.places.home)
    const listed = source ? undefined : listedAs(typed)
    const marketplace = listed && (await marketplaceFor(listed.marketplace, project, warn))
    if (marketplace) return [await new ClaudeInstaller(host, warn).installListed(listed.name, marketplace)]
    if (listed && !listed.name.startsWith('@')) refuseSlip(listed, project)
    if (source?.source === 'git' || source?.source === 'directory') return this.fromFiles(typed, source)
    const name = /^(@[^/@]+\/)?[^/@:]+(?=(@[^:/]*)?$)/.exec(typed)?.[0]
    return this.fromNpm(typed, name).catch((error: unknown) => {
      if (!listed || isVersion(listed.marketplace) || error instanceof UsageError) throw error
      throw new CcError(
        `${messageOf(error)} If ${listed.marketplace} is a marketplace, run "cc plugins marketplace add" first.`,
      )
    })
  }

  private fromFiles(typed: string, source: Source): Promise<string[]> {
    const {host} = this.project
    return withScratch(host, async (scratch) => {
      const fetched = await fetchSource(source, scratch, host).catch((error: unknown) => {
        // npm has more ways to name a commit, such as a range of versions, and can do without git on GitHub.
        if (source.source === 'git' && !this.policy.listsPlugins) return undefined
        throw error
      })
      if (!fetched) return this.fromNpm(typed, undefined)
      const {root} = fetched
      if (statOf(root)?.isFile()) return this.fromNpm(typed, await this.nameInTarball(root))
      if (statOf(path.join(root, PLUGIN_JSON)) && isClaudeFormat(root))
        return [await new ClaudeInstaller(host, this.warn).installFetched(source, fetched, scratch)]
      refuseMarketplace(root, typed)
      const isNpmName = source.source === 'directory' && !LOCAL_PATH.test(typed) && !packageIn(root)
      if (!isNpmName && readUserFile(path.join(root, 'package.json')) === undefined)
        throw new UsageError(`${typed} has no package.json and no ${PLUGIN_JSON}. Give the address of a plugin.`)
      return this.fromNpm(typed, isNpmName ? typed : valueAt(packageIn(root), 'name'))
    })
  }

  private async nameInTarball(file: string): Promise<unknown> {
    const {workspace, host} = this.project
    const {stdout} = await runProcess('tar', ['-xOf', file, 'package/package.json'], {
      cwd: workspace.cwd,
      env: host.env,
    })
    return valueAt(tryParseJson(String(stdout)), 'name')
  }

  /** npm runs a package's scripts, so the policy is asked first. */
  private async fromNpm(typed: string, name: unknown): Promise<string[]> {
    refuse(this.policy.objectionTo({name: typeof name === 'string' ? name : typed}))
    return new Installer(this.config, this.project.host).install(typed, this.flags)
  }
}
