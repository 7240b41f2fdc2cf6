/** ctime, mtime, size and inode. While these stay the same, a path is not read again. */
export type Stamp = [number, number, number, number]

/** `hash` names the bytes of a file, or the target of a link. */
export interface Leaf {
  kind: 'file' | 'link'
  hash: string
  mode: number
  stamp?: Stamp
}

/** `hash` names its listing, and `rules` the ignore rules that the listing was made under. */
export interface Folder {
  kind: 'folder'
  hash: string
  mode: number
  rules: string
  stamp?: Stamp
}

/** Something was there, and was not captured. A restore leaves it, and all below it, alone. */
export interface Gap {
  kind: 'gap'
  why: 'ignored' | 'too large' | 'nested repository' | 'unreadable' | 'special file' | 'out of reach' | 'damaged'
  /** From `idOf`. It finds the file or folder again after a move. */
  id?: string
}

export type Node = Leaf | Folder | Gap | {kind: 'absent'}
export type Listing = ReadonlyMap<string, Node>

export const ABSENT: Node = {kind: 'absent'}

interface Identity {
  ino: number
  birthtimeMs: number
}

/** A rename keeps it. The time of birth tells apart two files that were given the same inode in turn. */
export function idOf({ino, birthtimeMs}: Identity): string {
  return `${ino}@${birthtimeMs}`
}

export function gap(why: Gap['why'], stats?: Identity): Gap {
  return stats ? {kind: 'gap', why, id: idOf(stats)} : {kind: 'gap', why}
}

export const DAMAGED_LISTING = 'the stored list of its files is damaged'

export function isDamaged(node: Node): boolean {
  return node.kind === 'gap' && node.why === 'damaged'
}

export function isLeaf(node: Node): node is Leaf {
  return node.kind === 'file' || node.kind === 'link'
}

/** Whether a path is in the same state, leaving aside what a folder holds. */
export function isSame(a: Node, b: Node): boolean {
  if (a.kind !== b.kind) return false
  if (a.kind === 'gap') return a.id === (b as Gap).id
  if (a.kind === 'folder') return a.mode === (b as Folder).mode
  return !isLeaf(a) || (a.hash === (b as Leaf).hash && a.mode === (b as Leaf).mode)
}

export interface Change {
  path: string
  before: Node
  after: Node
}

/** False for a folder that only came, went or changed its mode. */
export function touchesFile({before, after}: Change): boolean {
  return isLeaf(before) || isLeaf(after)
}

export function isComparable({before, after}: Change): boolean {
  return before.kind !== 'gap' && after.kind !== 'gap'
}
