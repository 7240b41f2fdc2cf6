import type {BuiltIn} from '../types.js'

export const CONNECTION_COMMANDS: BuiltIn[] = []
