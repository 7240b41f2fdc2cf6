import type {ToolCall} from './messages.js'
import type {ToolKind} from './tool.js'
import {claudeNameOf, FAMILIES, fileArgumentOf, type ToolDescription, type ToolJob} from './tool-description.js'
import {matchesOwnName} from './tool-names.js'

/** The registered tools, by every name that they go by. A tool that is not here, such as an MCP server's, has only its own. */
export class ToolIndex {
  private readonly byOwnName = new Map<string, ToolDescription>()
  /** By lower-case name. */
  private readonly byAnyName = new Map<string, ToolDescription[]>()
  private readonly byClaudeName = new Map<string, ToolDescription[]>()

  constructor(readonly all: readonly ToolDescription[]) {
    for (const tool of all) this.byClaudeName.set(claudeNameOf(tool), [...this.seenAs(claudeNameOf(tool)), tool])
    for (const tool of all) {
      if (this.byOwnName.has(tool.name)) throw new Error(`Two tools are named ${tool.name}. Rename one of them.`)
      this.byOwnName.set(tool.name, tool)
      const names = [tool.name, ...this.otherNamesOf(tool.name)].map((name) => name.toLowerCase())
      for (const name of new Set(names)) this.byAnyName.set(name, [...(this.byAnyName.get(name) ?? []), tool])
    }
  }

  get(name: string): ToolDescription | undefined {
    return this.byOwnName.get(name)
  }

  /** The tools that go by a name, in any letter case. A wildcard is not a name. */
  called(written: string): readonly ToolDescription[] {
    return this.byAnyName.get(written.toLowerCase()) ?? []
  }

  /** Whether what a user wrote, a name or a wildcard, stands for this tool. */
  names(written: string, tool: string): boolean {
    return matchesOwnName(written, tool) || this.called(written).some(({name}) => name === tool)
  }

  /** The first tool that a name or a wildcard stands for. */
  find(written: string): ToolDescription | undefined {
    return this.get(written) ?? this.all.find(({name}) => this.names(written, name))
  }

  /** The tools that hooks see under one of Claude Code's names. */
  seenAs(claudeName: string): ToolDescription[] {
    return this.byClaudeName.get(claudeName) ?? []
  }

  claudeNameOf(name: string): string {
    const tool = this.get(name)
    return tool ? claudeNameOf(tool) : name
  }

  /** One of Claude Code's names, then what it used to be called. */
  spellingsOf(claudeName: string): string[] {
    return [claudeName, ...this.seenAs(claudeName).flatMap(({oldClaudeNames = []}) => oldClaudeNames)]
  }

  otherNamesOf(name: string): string[] {
    const names = [...this.spellingsOf(this.claudeNameOf(name)), ...(this.get(name)?.aliases ?? [])]
    return names.filter((other) => other !== name)
  }

  kindOf(name: string): ToolKind {
    const {display, family} = this.get(name) ?? {}
    return display?.kind ?? (family ? FAMILIES[family].kind : 'other')
  }

  /** The files that a call names, as the model wrote them. */
  filesOf({name, input}: ToolCall): string[] {
    const tool = this.get(name)
    const file = input[fileArgumentOf(tool)]
    return tool?.files?.(input) ?? (typeof file === 'string' ? [file] : [])
  }

  /** The name of the tool that does a job for the engine. */
  providing(job: ToolJob): string {
    const tool = this.all.find(({provides}) => provides === job)
    if (!tool) throw new Error(`No registered tool provides a ${job}. Add the feature that has one.`)
    return tool.name
  }
}
