import type {BuiltIn} from '../types.js'

export const REPETITION_COMMANDS: BuiltIn[] = []
