import type {BuiltIn} from '../types.js'

export const PLUGIN_COMMANDS: BuiltIn[] = []
