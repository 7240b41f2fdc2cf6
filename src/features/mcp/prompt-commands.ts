import {CcError} from '../../core/errors.js'
import {nameKey} from '../../core/slash-line.js'
import type {CommandSource, RankedCommands, SlashCommand} from '../../engine/commands/index.js'
import type {Connections} from './connections.js'

function promptsOf(connections: Connections | undefined): SlashCommand[] {
  return (connections?.pool?.prompts() ?? []).map(({name, description, usage, expand}) => ({
    name,
    description,
    usage,
    kind: 'prompt',
    category: 'Custom',
    source: 'mcp',
    async run({args, words, channel}) {
      const text = await expand(words, channel.signal)
      if (!text.trim()) throw new CcError(`The server gave /${name} no text, so nothing was sent.`)
      return {prompt: {text, typed: `/${name} ${args}`.trim()}}
    },
  }))
}

/** The prompts of the servers that are connected now. */
export function mcpPromptCommands(connections: Connections | undefined): CommandSource {
  let last: {names: string; commands: RankedCommands} | undefined
  return {
    commands() {
      const mcp = promptsOf(connections)
      const names = mcp.map(({name}) => name).join()
      if (last?.names !== names) last = {names, commands: {mcp}}
      return last.commands
    },
    async waitFor(name) {
      if (nameKey(name).startsWith('mcp__')) await connections?.tools?.()
    },
    reload() {
      last = undefined
    },
  }
}
