import type {Project} from '../../config/project.js'
import {restoresSince, section} from '../../engine/checkpoints/index.js'

/** For the model, which would otherwise rely on files as it last saw them. */
export function describeRestores(project: Project, since: string): string | undefined {
  let restores: ReturnType<typeof restoresSince>
  try {
    restores = restoresSince(project, since)
  } catch {
    // The next call that needs the store warns of what is wrong with it.
    return undefined
  }
  const last = restores.at(-1)
  if (!last) return undefined
  const paths = new Set(restores.toReversed().flatMap((restore) => restore.paths))
  const more = restores.some((restore) => restore.count > restore.paths.length) ? ', and others' : ''
  const heading = `Files were restored from a checkpoint (the state before is in ${last.id}), so earlier changes may be gone. Read these again before you rely on them${more}:`
  return section(heading, [...paths]).join('\n')
}
