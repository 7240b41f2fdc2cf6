import type {Decision, GateCall} from '../../../core/permissions.js'
import {matchesWildcard} from '../../../core/wildcard.js'
import {CommandPattern} from './command-pattern.js'
import {type Anchors, PathPattern} from './path-pattern.js'
import {coversTool, type Family, grantsTooWidely, namesTool, type Rule} from './rule.js'

interface Compiled<Pattern> {
  rule: Rule
  pattern: Pattern
}

/** `Tool(param:value)`. `Bash(timeout:*)` is about the program of that name, not the parameter. */
function parameterOf({pattern = '', family, decision}: Rule): [name: string, value: string] | undefined {
  const [, name, value = ''] = /^(\w+)\s*:\s*(.+)$/s.exec(pattern) ?? []
  return name && decision !== 'allow' && !(family === 'command' && value === '*') ? [name, value] : undefined
}

/** The rules of one decision. Patterns are compiled when their family is first asked about. */
export class RuleList {
  private readonly bare: Rule[]
  private readonly parameters: Compiled<[string, string]>[]
  private readonly families = new Map<Family, Rule[]>()
  private readonly paths = new Map<Family, Compiled<PathPattern>[]>()
  private commands: Map<string | undefined, Compiled<CommandPattern>[]> | undefined

  constructor(
    rules: readonly Rule[],
    private readonly anchors: Anchors,
  ) {
    this.bare = rules.filter((rule) => rule.pattern === undefined && !grantsTooWidely(rule))
    this.parameters = rules.flatMap((rule) => {
      const pattern = parameterOf(rule)
      return pattern ? [{rule, pattern}] : []
    })
    for (const rule of rules.filter(({pattern}) => pattern !== undefined))
      if (!this.families.get(rule.family)?.push(rule)) this.families.set(rule.family, [rule])
  }

  /** A rule without a pattern that covers the tool. */
  forTool(tool: string): Rule | undefined {
    return this.bare.find((rule) => coversTool(rule, tool))
  }

  /** A rule without a pattern that covers every effect of this kind, such as `Edit`. */
  forFamily(family: Family): Rule | undefined {
    return this.bare.find((rule) => rule.wide && rule.family === family)
  }

  forInput({tool, input}: GateCall): Rule | undefined {
    return this.parameters.find(
      ({rule, pattern: [name, value]}) =>
        Object.hasOwn(input, name) && namesTool(rule, tool) && matchesWildcard(value, String(input[name])),
    )?.rule
  }

  hasPatterns(family: Family): boolean {
    return this.families.has(family)
  }

  forText(family: Family, test: (pattern: string) => boolean): Rule | undefined {
    return this.families.get(family)?.find(({pattern = ''}) => test(pattern))
  }

  /** With `words`, only the patterns that could match a command made of those are tested. */
  forCommand(tool: string, test: (pattern: CommandPattern) => boolean, words?: Iterable<string>): Rule | undefined {
    if (!this.commands) {
      this.commands = new Map()
      for (const compiled of this.compile('command', (rule) => new CommandPattern(rule.pattern ?? '')))
        if (!this.commands.get(compiled.pattern.keyword)?.push(compiled))
          this.commands.set(compiled.pattern.keyword, [compiled])
    }
    for (const keyword of words ? [...words, undefined] : this.commands.keys()) {
      const found = this.commands
        .get(keyword)
        ?.find(({rule, pattern}) => test(pattern) && (rule.wide || namesTool(rule, tool)))
      if (found) return found.rule
    }
    return undefined
  }

  forPath(
    family: 'read' | 'edit',
    tool: string,
    file: string,
    accepts?: (pattern: PathPattern, rule: Rule) => boolean,
  ): Rule | undefined {
    if (!this.families.has(family)) return undefined
    const compiled = this.paths.get(family) ?? this.compile(family, (rule) => new PathPattern(rule, this.anchors))
    this.paths.set(family, compiled)
    const normal = file.normalize()
    const lower = normal.toLowerCase()
    return compiled.find(
      ({rule, pattern}) =>
        pattern.matches(normal, lower) && (rule.wide || namesTool(rule, tool)) && (accepts?.(pattern, rule) ?? true),
    )?.rule
  }

  private compile<Pattern>(family: Family, build: (rule: Rule) => Pattern): Compiled<Pattern>[] {
    return (this.families.get(family) ?? []).map((rule) => ({rule, pattern: build(rule)}))
  }
}

export type RuleSet = Record<Decision, RuleList>

export function ruleSetOf(rules: readonly Rule[], anchors: Anchors): RuleSet {
  const listOf = (wanted: Decision): RuleList =>
    new RuleList(
      rules.filter(({decision}) => decision === wanted),
      anchors,
    )
  return {deny: listOf('deny'), ask: listOf('ask'), allow: listOf('allow')}
}
