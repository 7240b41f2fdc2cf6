import type {BuiltIn} from '../types.js'

export const PLANNING_COMMANDS: BuiltIn[] = []
