import {type Definition, loadDefinitions, summaryOf} from '../../config/definitions.js'
import {booleanField, stringField} from '../../config/frontmatter.js'
import type {Project} from '../../config/project.js'
import type {Workspace} from '../../core/host.js'
import {oncePerText} from '../../core/once.js'
import type {CommandScope, CommandSource, RankedCommands, SlashCommand} from '../../engine/commands/index.js'
import {statOf} from '../../platform/files.js'

/** File times lag the clock a little. */
const CLOCK_SLACK_MS = 50

interface Read {
  commands: RankedCommands
  problems: string[]
  workspace: Workspace
}

const typeable = (name: string): string => name.replace(/\s+/g, '-')

function commandOf(definition: Definition, isSkill: boolean, readAt: number): SlashCommand {
  const {shortName: name = definition.name, fields, file, plugin} = definition
  const ownName = isSkill ? stringField(fields, 'name') : undefined
  return {
    name: typeable(name),
    aliases: ownName ? [typeable(ownName)] : [],
    description: summaryOf(definition),
    usage: stringField(fields, 'argument-hint'),
    kind: 'prompt',
    category: isSkill ? 'Skills' : 'Custom',
    source: isSkill ? 'skill' : definition.source,
    plugin,
    file,
    isStale: () => (statOf(file)?.ctimeMs ?? Number.POSITIVE_INFINITY) >= readAt,
    run: async (call) => (await import('./expand.js')).macroHandler(definition, isSkill)(call),
  }
}

function readMarkdown(project: Project): Read {
  const readAt = Date.now() - CLOCK_SLACK_MS
  const read: Read = {commands: {}, problems: [], workspace: project.workspace}
  for (const kind of ['commands', 'skills'] as const) {
    const {definitions, problems} = loadDefinitions(project, kind)
    // The skills' own loader warns of broken skills.
    if (kind === 'commands') read.problems.push(...problems)
    for (const definition of definitions) {
      const {trusted, source, fields} = definition
      if (booleanField(fields, 'user-invocable') === false) continue
      const rank = !trusted ? 'untrusted' : kind === 'skills' || source === 'builtin' ? 'skill' : source
      read.commands[rank] ??= []
      read.commands[rank].push(commandOf(definition, kind === 'skills', readAt))
    }
  }
  return read
}

/** Macros and skills. They are read again whenever the project has been, as after /cd. */
export function markdownCommands({project, warn}: CommandScope): CommandSource {
  const warnOnce = oncePerText(warn)
  let read: Read | undefined
  function current(): Read {
    if (read?.workspace === project.workspace) return read
    read = readMarkdown(project)
    for (const problem of read.problems) warnOnce(problem)
    return read
  }
  return {
    commands: () => current().commands,
    problems: () => current().problems,
    reload() {
      read = undefined
    },
  }
}
