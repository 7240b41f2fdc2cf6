import path from 'node:path'
import {isInside} from '../../../platform/paths.js'
import type {Use} from './profile.js'
import type {Scope} from './scope.js'
import type {Step} from './step.js'
import {isKnown} from './words.js'

/** The folders that a link may be made in, as the command would write them. */
function foldersOf({at, mayBeFolder}: NonNullable<Use['link']>, scope: Scope, earlier: readonly Step[]): string[] {
  const {disk} = scope.environment
  const places = scope.locate(at.text)
  const [inside, beside] = [at.text, path.dirname(at.text)]
  // What the line has removed, moved or linked by then is not on the disk yet.
  const isReplaced = earlier
    .flatMap(({accesses}) => accesses)
    .filter(({kind, traversal}) => kind === 'delete' || traversal?.from !== undefined)
    .some((access) => places.some((place) => isInside(path.resolve(access.path), path.resolve(place))))
  if (isReplaced) return [inside, beside, '.']
  if (!mayBeFolder) return [beside]
  // With -n, a link to a folder is replaced and not entered.
  const isFolder = (place: string): boolean =>
    disk.kindOf(place) === 'folder' && disk.realPath(place) === path.resolve(place)
  return at.text.endsWith('/') || places.every(isFolder) ? [inside] : [beside, inside]
}

/** A relative symbolic link leads on from its own folder, and not from the one that `ln` runs in. */
export function withLinksFollowed(uses: readonly Use[], scope: Scope, earlier: readonly Step[]): Use[] {
  return uses.flatMap((use) => {
    const {link} = use
    const source = use.source ?? use.arg
    if (!link || !isKnown(link.at) || !isKnown(source) || /^[/~]/.test(source.text)) return [use]
    return foldersOf(link, scope, earlier).map((folder) => {
      const followed = {...source, text: `${folder}/${source.text}`}
      return use.source ? {...use, source: followed} : {...use, arg: followed}
    })
  })
}
