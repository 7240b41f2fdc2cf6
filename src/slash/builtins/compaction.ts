import type {BuiltIn} from '../types.js'

export const COMPACTION_COMMANDS: BuiltIn[] = []
