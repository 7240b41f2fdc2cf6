import type {Project} from '../../../config/project.js'
import {isInside} from '../../../platform/paths.js'
import type {Definition} from '../config/definition.js'
import {BRIDGES, type BridgeKind} from './kinds.js'
import {type Lock, readLocks} from './locks.js'

export interface Choice {
  lock: Lock
  reason: string
  definition: Definition
}

/** The lock that this terminal names; else the editor that holds the working directory; else, if `forced`, the newest. */
export function chooseBridge(kind: BridgeKind, {host, workspace}: Project, forced: boolean): Choice | undefined {
  const usable = readLocks(kind, host).filter(({endpoint}) => endpoint)
  const depth = ({folders}: Lock): number =>
    Math.max(0, ...folders.filter((folder) => isInside(folder, workspace.cwd)).map(({length}) => length))
  const candidates: [Lock | undefined, string][] = [
    ...BRIDGES[kind].portVariables.map((name): [Lock | undefined, string] => [
      usable.find(({port}) => port === Number(host.env[name])),
      `${name} names its port`,
    ]),
    [usable.filter(depth).sort((a, b) => depth(b) - depth(a))[0], 'it has this folder open'],
    [forced || kind === 'pdh' ? usable[0] : undefined, 'it is the newest'],
  ]
  const [lock, reason = ''] = candidates.find(([candidate]) => candidate) ?? []
  if (!lock?.endpoint) return undefined
  return {
    lock,
    reason,
    definition: {name: kind, title: lock.title, source: lock.file, endpoint: lock.endpoint, folder: workspace.cwd},
  }
}
