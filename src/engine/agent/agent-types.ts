import {type Definition, loadDefinitions, summaryOf} from '../../config/definitions.js'
import {fieldKey, numberField, stringField, toolListField} from '../../config/frontmatter.js'
import type {Project} from '../../config/project.js'
import {messageOf, UsageError} from '../../core/errors.js'
import type {Mode} from '../../core/permissions.js'
import {EFFORTS, type Thinking} from '../../core/provider.js'
import {oneLine} from '../../core/text.js'
import {misspeltTool} from '../../core/tool-slip.js'
import type {Hook} from '../hooks/config.js'
import {hooksOfDefinition} from '../hooks/frontmatter.js'
import {parseMode} from '../permissions/modes.js'

const UNSUPPORTED_FIELDS = ['mcpservers', 'isolation', 'skills', 'memory', 'background']

/** A kind of sub-agent. Every part can only narrow what its parent may do. */
export interface AgentType {
  name: string
  /** `a/b.md` answers to `a:b` even when its `name` field says otherwise. */
  pathName?: string
  description: string
  source: Definition['source']
  file?: string
  /** In place of the usual system prompt. */
  instructions?: string
  tools?: string[]
  disallowedTools?: string[]
  model?: string
  effort?: Thinking['effort']
  ceiling?: Mode
  maxTurns?: number
  /** Those of its frontmatter, once `findAgentType` has read them. */
  hooks?: readonly Hook[]
  /** Fields of its file that have no effect here. */
  ignoredFields?: string[]
}

const BUILT_IN: readonly AgentType[] = [
  {name: 'general', description: 'Does any task, with the tools and permissions of its parent', source: 'builtin'},
  {
    name: 'explorer',
    description: 'Searches and reads, and can change nothing',
    source: 'builtin',
    instructions:
      'You explore a repository to answer a question. Search broadly first, in parallel, then read only what matters. Give file paths with line numbers for what you find.',
    tools: ['Read', 'Grep', 'Glob', 'run_shell', 'git', 'WebFetch', 'WebSearch'],
    ceiling: 'plan',
  },
]

/** Claude Code's names for the built-in types. */
const ALIASES = new Map([
  ['general-purpose', 'general'],
  ['explore', 'explorer'],
])

type Listed = AgentType & {definition?: Definition}

function typeOf(definition: Definition): Listed {
  const {name, source, file, fields, body} = definition
  const mode = stringField(fields, 'permissionMode')
  return {
    definition,
    name,
    pathName: /.*\/agents\/(.*)\.md$/i.exec(file)?.[1]?.replaceAll('/', ':'),
    description: summaryOf(definition, 400),
    source,
    file,
    instructions: body || undefined,
    tools: toolListField(fields, 'tools'),
    disallowedTools: toolListField(fields, 'disallowedTools'),
    model: stringField(fields, 'model'),
    effort: EFFORTS.find((effort) => effort === stringField(fields, 'effort')?.toLowerCase()),
    ceiling: mode === undefined ? undefined : parseMode(mode),
    maxTurns: numberField(fields, 'maxTurns'),
    ignoredFields: [...UNSUPPORTED_FIELDS.filter((key) => fields.has(key)), ...definition.unenforced],
  }
}

/** The definitions of `--agents`, read as if each were a file. */
function inlineDefinitions({options}: Project): Definition[] {
  return Object.entries(options.agents ?? {}).map(([name, {prompt, ...written}]) => ({
    name,
    file: `--agents (${name})`,
    source: 'user',
    fields: new Map(
      Object.entries(written).map(([key, value]) => [
        fieldKey(key),
        {name: key, written: JSON.stringify(value), value},
      ]),
    ),
    body: String(prompt),
    trusted: true,
    withheld: [],
    unenforced: [],
  }))
}

/** The user's definitions, then the built-in ones. Of two with one name, the first is kept. */
function readTypes(project: Project): {types: Listed[]; problems: string[]} {
  const {definitions, problems} = loadDefinitions(project, 'agents')
  const own = definitions.flatMap((definition) => {
    try {
      return [typeOf(definition)]
    } catch (error) {
      problems.push(`${definition.file} was skipped: ${messageOf(error)}`)
      return []
    }
  })
  const byName = new Map<string, Listed>()
  for (const type of [...inlineDefinitions(project).map(typeOf), ...own, ...BUILT_IN])
    if (!byName.has(type.name.toLowerCase())) byName.set(type.name.toLowerCase(), type)
  return {types: [...byName.values()], problems}
}

export function listAgentTypes(project: Project): {types: AgentType[]; problems: string[]} {
  const {types, problems} = readTypes(project)
  return {types: types.map(({definition: _, ...type}) => type), problems}
}

function typeNamed(types: Listed[], name: string): Listed | undefined {
  const wanted = name.trim().toLowerCase()
  const own = types.filter(({definition}) => !definition?.shortName)
  const answersTo = ({definition, pathName}: Listed): boolean =>
    [definition?.shortName, pathName].some(
      (each) => each && [each, `${definition?.plugin}:${each}`].some((form) => form.toLowerCase() === wanted),
    )
  return (
    types.find((candidate) => candidate.name.toLowerCase() === wanted) ??
    own.find((candidate) => candidate.pathName?.toLowerCase() === wanted || candidate.name === ALIASES.get(wanted)) ??
    types.find((candidate) => candidate.definition?.shortName && answersTo(candidate))
  )
}

/** The name as it was given and, for a plugin's agent, its `plugin:name`, so that a rule on that holds. */
export function agentNamesOf(project: Project, name: string): string[] {
  const type = project.bundles.some(({paths}) => paths) ? typeNamed(readTypes(project).types, name) : undefined
  return type?.definition?.shortName ? [...new Set([name, type.name])] : [name]
}

export function findAgentType(project: Project, name: string, warn: (text: string) => void): AgentType {
  const {types, problems} = readTypes(project)
  const type = typeNamed(types, name)
  if (!type)
    throw new UsageError(
      `There is no sub-agent "${name}". Use one of: ${oneLine(types.map((t) => t.name).join(', '), 600)}. ${oneLine(problems.join(' '), 1000)}`.trim(),
    )
  if (type.ignoredFields?.length) warn(`${type.file}: these fields have no effect: ${type.ignoredFields.join(', ')}.`)
  for (const entry of type.disallowedTools ?? []) {
    const slip = misspeltTool(entry, project.catalog.tools)
    if (slip) warn(`${type.file}: ${slip}`)
  }
  const {definition, ...found} = type
  return {...found, hooks: definition && hooksOfDefinition(definition, project, warn)}
}
