import type {BuiltIn} from '../types.js'

export const MEMORY_COMMANDS: BuiltIn[] = []
