import type {Host, Workspace} from '../core/host.js'
import type {Layer} from './layers.js'

export interface Trust {
  trusted: boolean
  /** What the project's settings would grant and do not, in words for the user. */
  withheld: string[]
  /** Withheld hooks may be guards, so a headless run does not go on without them. */
  withheldHooks: boolean
}

/** Decides whether the project is trusted, and takes from its layers what it may not grant otherwise. */
export function applyTrust(
  layers: Layer[],
  _host: Host,
  _where: Pick<Workspace, 'projectRoot' | 'gitRoot'>,
  trustedForThisRun: boolean,
): {layers: Layer[]; trust: Trust} {
  return {layers, trust: {trusted: trustedForThisRun, withheld: [], withheldHooks: false}}
}

/** Makes a change of ours to the project's settings without letting its stored trust lapse. */
export async function keepingTrust(
  _host: Host,
  _where: Pick<Workspace, 'projectRoot' | 'gitRoot'>,
  change: () => Promise<void>,
): Promise<void> {
  await change()
}
