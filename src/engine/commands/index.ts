// What a feature needs to define commands.
export {choose, expectNoArguments, firstOf, subcommands, wholeArgument} from './choices.js'
export * from './command.js'
export {contextOf} from './context.js'
export * from './flags.js'
export * from './outline.js'
export * from './parse.js'
export type * from './shell-side.js'
export * from './types.js'
