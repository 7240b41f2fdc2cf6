/** How a recursive command goes through a folder. */
export interface Reach {
  /** Whether it leaves out an entry, given relative to the folder, and all that lies under it. */
  skips?(entry: string, isFolder: boolean): boolean
  followsLinks?: boolean
  /** Git sees only the files that it tracks, or only those of them that have changed. */
  only?: 'tracked' | 'changed'
  /** A diff: too common to stop for a committed test key, so only rules apply to what it was not given by name. */
  rulesOnly?: boolean
  /** For a copy: the folder whose entries will appear under the path. */
  from?: string
}

/** One use of a path. `list` shows names only; `mention` is an argument of a program that we know nothing about. */
export interface Access {
  kind: 'read' | 'list' | 'mention' | 'write' | 'delete'
  /** Absolute, with any `..` still in it, since one that follows a symlink leads elsewhere. */
  path: string
  reach?: Reach
}

export const changes = ({kind}: Pick<Access, 'kind'>): boolean => kind === 'write' || kind === 'delete'
