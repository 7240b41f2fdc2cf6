import type {BuiltIn} from '../types.js'

export const TERMINAL_COMMANDS: BuiltIn[] = []
