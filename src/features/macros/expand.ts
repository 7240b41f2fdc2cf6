import path from 'node:path'
import {type Definition, denialsOf, describeUnenforced} from '../../config/definitions.js'
import {listField, stringField, toolListField} from '../../config/frontmatter.js'
import {Placeholders} from '../../config/placeholders.js'
import {Project} from '../../config/project.js'
import {CcError, UsageError} from '../../core/errors.js'
import {oneLine} from '../../core/text.js'
import type {SlashCall, SlashHandler} from '../../engine/commands/index.js'
import {fillShellLine} from './shell-arguments.js'

const MAX_SHELL_LINES = 50

const SHELL_LINE = /^[ \t]*```![ \t]*\n([\s\S]*?)\n[ \t]*```|(?<!\S)!`([^`\n]+)`/gm

type Part = {text: string} | {command: string}

/** The body is cut up before anything is inserted, so that no argument can open or close a shell line. */
function partsOf(body: string): Part[] {
  const parts: Part[] = []
  let end = 0
  for (const {0: written, 1: fenced, 2: inline, index} of body.matchAll(SHELL_LINE)) {
    parts.push({text: body.slice(end, index)}, {command: fenced ?? inline ?? ''})
    end = index + written.length
  }
  return [...parts, {text: body.slice(end)}]
}

/** The text with only the arguments that the author put after an `@`. */
function referencesIn(text: string, placeholders: Placeholders): string {
  return placeholders.fill(text, ({text: value, words, offset}) => {
    if (!/(?<!\S)@\S*$/.test(text.slice(Math.max(0, offset - 200), offset))) return ''
    const word = words.length === 1 ? (words[0] as string) : value
    return word.replace(/^@/, '').replace(/\s/g, '\\ ')
  })
}

function grantsOf(
  {fields, source, withheld, file, isShared}: Definition,
  {conversation, channel}: SlashCall,
): string[] {
  const rules = toolListField(fields, 'allowed-tools') ?? []
  const {host, options, catalog} = conversation.project
  // The file may have been written since the run judged the project's trust.
  const lapsed = rules.length > 0 && source === 'project' && !new Project(host, options, catalog).trust.trusted
  if (!lapsed && !withheld.includes('allowed-tools')) return rules
  const remedy = isShared ? 'it is in .claude/skills' : 'you run "cc trust"'
  channel.emit({type: 'warning', text: `The allowed-tools of ${file} are ignored until ${remedy}.`})
  return []
}

async function outputOf(command: string, name: string, preApproved: string[], call: SlashCall): Promise<string> {
  const shell = call.conversation.project.catalog.tools.providing('shell')
  const {output, halt, denial} = await call.conversation.runTool(shell, {command}, call.channel, {preApproved})
  call.channel.signal.throwIfAborted()
  if (halt) throw halt
  if (!output.isError) return output.text.trimEnd()
  const why = denial
    ? `was refused: ${denial.reason}. Allow it in the file's allowed-tools or with a permission rule.`
    : `failed:\n${output.text}`
  throw new CcError(`/${name} was not sent, because \`${oneLine(command)}\` ${why}`)
}

export function macroHandler(definition: Definition, isSkill: boolean): SlashHandler {
  return async (call) => {
    const {name, body, fields, file} = definition
    const {conversation, channel, args} = call
    if (body === '') throw new UsageError(`${file} has no text after its frontmatter. Write the prompt there.`)
    const variables = {
      CLAUDE_PROJECT_DIR: conversation.project.workspace.projectRoot,
      CLAUDE_SESSION_ID: conversation.session.id,
      CLAUDE_SKILL_DIR: path.dirname(file),
      ...definition.pluginVariables,
    }
    const names = listField(fields, 'arguments')?.flatMap((entry) => entry.split(/\s+/))
    const placeholders = new Placeholders(body, {args, names, variables})
    const parts = partsOf(body)
    const references = parts.map((part) => ('text' in part ? referencesIn(part.text, placeholders) : '')).join('\n')
    const filled = parts.map(
      (part): Part =>
        'text' in part ? {text: placeholders.fill(part.text)} : {command: fillShellLine(part.command, placeholders)},
    )
    if (filled.filter((part) => 'command' in part).length > MAX_SHELL_LINES)
      throw new UsageError(`${file} has over ${MAX_SHELL_LINES} shell lines, so none was run. Move them into a script.`)
    for (const text of describeUnenforced(definition)) channel.emit({type: 'warning', text})
    conversation.adoptHooks(definition, channel)

    const inRules = new Placeholders('', {args: '', variables})
    const preApproved = grantsOf(definition, call).map((rule) => inRules.fill(rule))
    let text = isSkill ? `This skill's files are in ${path.dirname(file)}.\n\n` : ''
    for (const part of filled)
      text += 'text' in part ? part.text : await outputOf(part.command, name, preApproved, call)
    return {
      prompt: {
        text: text + placeholders.remainder(),
        references,
        preApproved,
        denied: denialsOf(definition),
        model: stringField(fields, 'model'),
      },
    }
  }
}
