import path from 'node:path'
import type {Bundle} from '../../../core/bundle.js'
import {messageOf} from '../../../core/errors.js'
import type {Places} from '../../../core/host.js'
import type {JsonObject} from '../../../core/json.js'
import {oneLine} from '../../../core/text.js'
import {makePrivateFolder} from '../../../platform/files.js'
import {isGuardEvent, lostGuard} from '../parts.js'
import {type Candidate, idOf} from '../policy.js'
import {type Contents, PLUGIN_JSON, readContents} from './contents.js'
import {folderOf} from './records.js'

export interface Found extends Candidate, Pick<Bundle, 'optIn' | 'onlyIn'> {
  root: string
  origin: 'installed' | 'linked' | 'claude-code' | 'plugin-dir'
  guards?: boolean
  /** The parts that its marketplace lists for it. */
  entry?(): JsonObject | undefined
  /** Why the policy keeps it out. */
  barred?: string
}

export const hasGuards = ({hookFiles, lostHooks}: Contents): boolean =>
  lostHooks !== undefined || hookFiles.some(({values}) => Object.keys(values.hooks ?? {}).some(isGuardEvent))

/** A plugin in Claude Code's format. Its files are read once something asks for them. */
export class ClaudePlugin {
  readonly id: string
  private readonly data: string
  private state: {contents?: Contents; problem?: string} | undefined

  constructor(
    readonly found: Found,
    places: Places,
  ) {
    this.id = idOf(found)
    this.data = folderOf(places, 'data', this.id.replaceAll('/', '-'))
  }

  get contents(): Contents | undefined {
    return this.read().contents
  }

  /** What is wrong with it, and what to do. */
  get problem(): string | undefined {
    return this.read().problem
  }

  /** A plugin that is given for one run has no switch. */
  get bundle(): Bundle {
    const {name, root, origin, optIn, onlyIn} = this.found
    const forRun = origin === 'plugin-dir'
    const outline = {plugin: name, root, id: forRun ? undefined : this.id, forRun, optIn, onlyIn}
    const open = (): Bundle => ({...outline, ...this.parts()})
    return forRun ? open() : {...outline, open}
  }

  private parts(): Partial<Bundle> {
    const {contents, problem} = this
    const {root, guards, barred} = this.found
    const manifest = path.join(root, PLUGIN_JSON)
    const lost = contents ? contents.lostHooks : guards && !barred && manifest
    const hooks = lost ? [{event: 'PreToolUse', module: lostGuard(lost)}] : []
    if (!contents) return {problem, hooks}
    const {paths, hookFiles, variables, mcpServers, lspServers} = contents
    const values = {
      ...(Object.keys(mcpServers).length > 0 && {mcpServers}),
      ...(Object.keys(lspServers).length > 0 && {plugins: {lsp: {servers: lspServers}}}),
    }
    const layer = Object.keys(values).length > 0 ? {file: manifest, values} : undefined
    if (layer || hookFiles.length > 0) makePrivateFolder(this.data)
    return {problem, hooks, paths, hookFiles, variables, layer}
  }

  private read(): {contents?: Contents; problem?: string} {
    this.state ??= this.found.barred ? {problem: this.found.barred} : this.readFiles()
    return this.state
  }

  private readFiles(): {contents?: Contents; problem?: string} {
    const {id, data, found} = this
    const remedy =
      found.origin === 'plugin-dir' ? `Repair ${found.root}.` : `Update it, or run "cc plugins disable ${id}".`
    try {
      const contents = readContents({...found, data, entry: found.entry?.()})
      const {faults} = contents
      if (faults.length === 0) return {contents}
      return {contents, problem: `The plugin ${id} has parts that are not loaded: ${faults.join('; ')}. ${remedy}`}
    } catch (error) {
      return {
        problem: `The plugin ${id} is not loaded: ${oneLine(messageOf(error), 400).replace(/\.$/, '')}. ${remedy}`,
      }
    }
  }
}
