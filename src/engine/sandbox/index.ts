// What the rest of the program may use of this part.
export {openSandbox, sandboxChoice} from './open.js'
