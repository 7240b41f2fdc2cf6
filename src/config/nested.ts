import fs from 'node:fs'
import path from 'node:path'
import {isInside} from '../platform/paths.js'
import {restrictionsOf} from './inherited.js'
import {type Layer, layersOfFolder} from './layers.js'
import type {Project} from './project.js'
import {Settings} from './settings.js'
import {trustsHooksOf} from './trust.js'

/** A settings file of another repository or an added folder. It holds for the files under `folder` alone. */
export interface NestedLayer extends Layer {
  folder: string
  /** The hooks that it has and that are not trusted. */
  withheldHooks: unknown
}

interface Found {
  /** Whether the folder lies in another repository or in an added folder. */
  isForeign: boolean
  layers: readonly NestedLayer[]
}

const NOTHING: Found = {isForeign: false, layers: []}

/** Finds settings by looking up from a path, so that no tree is walked. Each folder is looked at once. */
export class NestedSettings {
  private readonly found = new Map<string, Found>()

  constructor(private readonly project: Project) {}

  /** The layers that hold in a folder; one that adds none shares its parent's list. Throws if one cannot be read. */
  at(folder: string): readonly NestedLayer[] {
    return this.find(folder).layers
  }

  private find(folder: string): Found {
    const found = this.found.get(folder) ?? this.look(folder)
    this.found.set(folder, found)
    return found
  }

  private look(folder: string): Found {
    const {workspace, host} = this.project
    const parent = path.dirname(folder)
    const top = workspace.gitRoot ?? workspace.cwd
    const isLoaded = isInside(top, folder) && isInside(folder, workspace.cwd)
    if (isLoaded || parent === folder || folder === host.places.home) return NOTHING
    const above = this.find(parent)
    const isForeign = above.isForeign || workspace.roots.includes(folder) || fs.existsSync(`${folder}/.git`)
    if (!isForeign) return NOTHING
    const {definitions} = this.project.settings
    const written = layersOfFolder(folder)
    new Settings(written, definitions).refuseNearMisses()
    const own = written.map((layer): NestedLayer => {
      const trusted =
        layer.values.hooks === undefined ||
        (this.project.trustedForThisRun && isInside(top, folder)) ||
        trustsHooksOf(layer, folder, host, definitions)
      return {
        ...restrictionsOf(layer, [], trusted, definitions),
        folder,
        withheldHooks: trusted ? undefined : layer.values.hooks,
      }
    })
    return {isForeign, layers: own.length === 0 ? above.layers : [...own, ...above.layers]}
  }
}
