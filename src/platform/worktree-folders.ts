import path from 'node:path'
import type {Places} from '../core/host.js'
import {resolveLinks} from './files.js'
import {inMainWorkTree} from './git.js'
import {folderKey} from './paths.js'

/** Holds the worktrees that `cc` makes. It is not under our home folder, where every edit needs approval. */
export const worktreesFolder = ({ccHome}: Places): string => resolveLinks(`${ccHome}-worktrees`)

/** Holds those of the repository that `root` is a checkout of. */
export const worktreesFolderOf = (places: Places, root: string): string =>
  path.join(worktreesFolder(places), folderKey(inMainWorkTree(root, root)))
