import {UsageError} from '../../core/errors.js'
import type {Completion, SlashHandler} from './types.js'

/** Completes a command's first argument from a fixed list. */
export function firstOf(values: readonly string[]): (words: string[]) => Completion[] {
  return (words) => (words.length === 1 ? values.map((value) => ({value})) : [])
}

/** The one of `values` that was typed, in any letter case. */
export function choose<Value extends string>(command: string, words: string[], values: readonly Value[]): Value {
  const typed = words.join(' ')
  const value = values.find((candidate) => candidate.toLowerCase() === typed.toLowerCase())
  if (value === undefined) throw new UsageError(`/${command} takes one of ${values.join(', ')}, not "${typed}".`)
  return value
}

export function expectNoArguments(command: string, args: string): void {
  if (args !== '') throw new UsageError(`/${command} takes no arguments. Type it alone.`)
}

/** An argument that may hold spaces, such as a path, whether or not it was quoted. */
export function wholeArgument({args, words}: {args: string; words: string[]}): string {
  return words.length === 1 ? (words[0] as string) : args
}

/** Hands a call to the handler that its first word names; with no word, to the first handler. */
export function subcommands(command: string, handlers: Record<string, SlashHandler>): SlashHandler {
  const names = Object.keys(handlers)
  return (call) => {
    const [word = names[0] as string, ...words] = call.words
    const handler = handlers[choose(command, [word], names)] as SlashHandler
    return handler({...call, words, args: call.args.replace(/^\S+\s*/, '')})
  }
}
