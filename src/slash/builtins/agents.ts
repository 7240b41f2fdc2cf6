import type {BuiltIn} from '../types.js'

export const AGENT_COMMANDS: BuiltIn[] = []
