import {CcError} from '../../core/errors.js'
import type {SlashCommand} from '../../engine/commands/types.js'
import type {Connections} from './connections.js'

/** The prompts of the servers that are connected now. */
export function mcpPromptCommands({pool}: Connections): SlashCommand[] {
  return (pool?.prompts() ?? []).map(({name, description, usage, expand}) => ({
    name,
    description,
    usage,
    kind: 'prompt',
    category: 'Custom',
    source: 'mcp',
    load:
      async () =>
      async ({args, words, channel}) => {
        const text = await expand(words, channel.signal)
        if (!text.trim()) throw new CcError(`The server gave /${name} no text, so nothing was sent.`)
        return {prompt: {text, typed: `/${name} ${args}`.trim()}}
      },
  }))
}
