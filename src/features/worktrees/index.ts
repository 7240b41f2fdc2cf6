export {isolate} from './isolation.js'
export {baseCommit} from './worktree.js'
