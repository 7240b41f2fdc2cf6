// `/name`: the registered commands as entries of a conversation's table.
import {saysYes} from '../../core/approver.js'
import {CcError, messageOf, UsageError} from '../../core/errors.js'
import {Halt} from '../../core/events.js'
import {printable} from '../../core/text.js'
import type {Setup} from '../setup.js'
import type {Command, CommandContext, SlashSpec} from './command.js'
import {contextOf} from './context.js'
import {completionsOf, describeCommand, detailsOf, type Family, type Outline, resolveSubcommand} from './outline.js'
import {ParseError, pointToHelp} from './parse.js'
import {CATEGORIES, type Category, type SlashCall, type SlashCommand, type SlashOutcome} from './types.js'

type Member = Outline & {command: Command}

function memberOf(command: Command, root: Command): Member {
  const {name, description, summary, hidden, aliases = [], hiddenAliases = [], flags = {}, args = {}, slash} = command
  const isUnder = (other: string): boolean => other.startsWith(`${root.name} `)
  const pathOf = (other: string): string[] => other.slice(root.name.length).split(' ').slice(1)
  const only = slash ? slash.flags : undefined
  return {
    command,
    path: pathOf(name),
    aliases: [...aliases, ...hiddenAliases].filter(isUnder).map(pathOf),
    summary: summary ?? (description.split('\n', 1)[0] as string),
    hidden,
    flags: Object.entries(flags)
      .filter(([flagName, flag]) => !flag.hidden && (only?.includes(flagName) ?? true))
      .map(([flagName, flag]) => ({...flag, name: flagName, takesValue: flag.type !== 'boolean'})),
    args: Object.entries(args).map(([argName, {required}]) => ({name: argName, required})),
  }
}

/** A slash-only command does not adopt the shell commands that begin with its name: `/session` is not `cc session`. */
function familyOf(root: Command, commands: readonly Command[]): Family<Member> {
  const under = commands
    .filter(({name, slash, shell}) => name.startsWith(`${root.name} `) && slash !== false && shell === root.shell)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
  return [memberOf(root, root), ...under.map((command) => memberOf(command, root))]
}

function contextIn(
  {args, words, conversation, channel, table}: SlashCall,
  setup: Setup,
  lines: string[],
): CommandContext {
  return contextOf({
    words,
    typed: args,
    conversation,
    channel,
    setup,
    projectOptions: conversation.project.options,
    isTerminal: false,
    commands: async () => table,
    log: (text) => void lines.push(text),
    canConfirm: channel.approver !== undefined,
    confirm: (question) => saysYes(channel.approver, printable(question), channel.signal),
  })
}

/** What a command logged before it failed is often the explanation, so it is kept. */
function failureOf(error: unknown, name: string, lines: string[]): unknown {
  const isParsing = error instanceof ParseError
  if (error instanceof Halt || (lines.length === 0 && !isParsing)) return error
  const message = isParsing ? `${error.fault}\n${pointToHelp(name, error.mayBeText)}` : messageOf(error)
  return new (error instanceof UsageError ? UsageError : CcError)([...lines, message].join('\n'))
}

async function runInConversation(command: Command, name: string, call: SlashCall, setup: Setup): Promise<SlashOutcome> {
  const {conversation, channel} = call
  const sessionBefore = conversation.session.id
  const lines: string[] = []
  let result: Awaited<ReturnType<Command['run']>>
  try {
    result = await command.run(contextIn(call, setup, lines))
  } catch (error) {
    throw channel.signal.aborted ? error : failureOf(error, name, lines)
  } finally {
    // The front end reports only the interruption, but what was done before it still matters.
    if (channel.signal.aborted && lines.length > 0) channel.emit({type: 'notice', text: lines.splice(0).join('\n')})
  }
  if (typeof result === 'number' && result !== 0)
    throw new CcError(lines.join('\n') || `/${name} failed with status ${result}.`)
  const outcome = typeof result === 'object' ? result : {}
  const text = lines.length > 0 ? lines.concat(outcome.text ?? []).join('\n') : outcome.text
  return {conversationChanged: conversation.session.id !== sessionBefore, ...outcome, text}
}

function entryOf(
  root: Command,
  {flags: _, ...slash}: SlashSpec,
  commands: readonly Command[],
  setup: Setup,
): SlashCommand {
  const family = familyOf(root, commands)
  const name = slash.name ?? root.name
  const entry: SlashCommand = {
    description: family[0].summary,
    kind: 'local',
    category: 'Tools',
    hidden: root.hidden,
    source: 'builtin',
    details: detailsOf(name, family),
    complete: (words) => completionsOf(family, words),
    ...slash,
    name,
    run(call) {
      const [{command}, words] = resolveSubcommand(family, call.words)
      if (command.shell !== false && words.join() === '--help') return {text: describeCommand(entry)}
      return runInConversation(command, name, {...call, words}, setup)
    },
  }
  return entry
}

export function slashCommandsOf(commands: readonly Command[], setup: Setup): SlashCommand[] {
  const placeOf = ({category}: SlashCommand): number => CATEGORIES.indexOf(category as Category)
  return commands
    .flatMap((command) => (command.slash ? entryOf(command, command.slash, commands, setup) : []))
    .sort((a, b) => placeOf(a) - placeOf(b))
}
