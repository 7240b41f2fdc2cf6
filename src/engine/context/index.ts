// What the rest of the program may use of this part.
export {compactStored} from './stored.js'
export {estimateBlock, estimateMessages, estimateText} from './tokens.js'
