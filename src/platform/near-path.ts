import fs from 'node:fs'
import path from 'node:path'
import type {Workspace} from '../core/host.js'
import {isSlipOf} from '../core/slip.js'
import {listIfReadable} from './files.js'
import {nearestEntries} from './nearby.js'
import {ancestorsOf, isInside} from './paths.js'

const MAX_SUGGESTIONS = 3

const stemOf = (name: string): string => path.parse(name).name.toLowerCase()

/** The path with a slip mended in each part: another letter case, a typo or another extension. */
function respelled(file: string): string[] {
  const start = ancestorsOf(file).find(fs.existsSync) ?? file
  let places = [start]
  for (const part of path.relative(start, file).split(path.sep))
    places = places.slice(0, MAX_SUGGESTIONS).flatMap((folder) => {
      const names = listIfReadable(folder).map(({name}) => name)
      const same = names.filter((name) => stemOf(name) === stemOf(part))
      const near = same.length > 0 ? same : names.filter((name) => isSlipOf(part.toLowerCase(), name.toLowerCase()))
      return near.map((name) => path.join(folder, name))
    })
  return places
}

/** Files of the same name elsewhere in the project. Those whose folder is named alike come first. */
function namesakes(file: string, root: string): string[] {
  const name = path.basename(file).toLowerCase()
  const sharesFolder = (other: string): number =>
    Number(path.basename(path.dirname(other)) === path.basename(path.dirname(file)))
  return [...nearestEntries(root)]
    .filter((entry) => entry.name.toLowerCase() === name)
    .map((entry) => path.join(entry.parentPath, entry.name))
    .sort((a, b) => sharesFolder(b) - sharesFolder(a))
}

/** What a path that does not exist may have been meant for. Only the working folders are looked in. */
export function nearPaths(file: string, {cwd, roots}: Workspace, mayShow: (file: string) => boolean): string[] {
  const isOurs = (other: string): boolean => roots.some((root) => isInside(root, other)) && mayShow(other)
  return [...new Set([...respelled(file), ...namesakes(file, cwd)])]
    .filter((other) => other !== file && isOurs(other))
    .slice(0, MAX_SUGGESTIONS)
}
