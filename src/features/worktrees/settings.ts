import {defineSetting, TEXT_LIST} from '../../core/setting.js'

export const LINKED_FOLDERS = defineSetting({
  key: 'worktree.symlinkDirectories',
  section: 'General',
  schema: TEXT_LIST,
  merge: 'list',
  default: [],
  description: 'Folders of your checkout, such as `node_modules`, that each new [worktree](worktrees.md) links to',
})
