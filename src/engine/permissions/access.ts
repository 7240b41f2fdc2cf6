/** How a recursive command goes through a folder. */
export interface Traversal {
  /** Whether it leaves out an entry, given relative to the folder, and all that lies under it. */
  skips?(entry: string, isFolder: boolean): boolean
  followsLinks?: boolean
  /** Git sees only the files that it tracks, or only those of them that have changed. */
  only?: 'tracked' | 'changed'
  /** Skips the credential guard inside folders, so that a committed test key does not make every diff ask. */
  rulesOnly?: boolean
  /** For a copy: the folder whose entries will appear under the path. */
  from?: string
  /** Whether `find` acts on an entry, and whether it goes on into it. The folder itself is the empty entry. */
  picks?(entry: string, kind: 'file' | 'folder' | 'link'): {isPicked: boolean; enters: boolean}
  /** False for a file whose name a search will not print. */
  finds?(file: string): boolean
  /** The command goes through all of a folder that is picked, as `rm -r` does. */
  isWhole?: boolean
}

/** One use of a path. `list` shows names only; `mention` is an argument of a program that we know nothing about. */
export interface Access {
  kind: 'read' | 'list' | 'mention' | 'write' | 'delete'
  /** Absolute, with any `..` still in it, since one that follows a symlink leads elsewhere. */
  path: string
  traversal?: Traversal
}

export const changes = ({kind}: Pick<Access, 'kind'>): boolean => kind === 'write' || kind === 'delete'
