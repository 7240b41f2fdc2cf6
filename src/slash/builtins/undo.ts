import type {BuiltIn} from '../types.js'

export const UNDO_COMMANDS: BuiltIn[] = []
