// What the rest of the program may use of this part.
export {PluginHost} from './host.js'
export {isActive} from './settings.js'
