// What a model leaves behind when it stops: commands that still run, and code that it never tried.

import path from 'node:path'
import type {AgentEvent} from '../../core/events.js'
import type {ToolCall} from '../../core/messages.js'
import {oneLine} from '../../core/text.js'
import type {Effect} from '../../core/tool.js'
import type {Conversation} from '../../engine/conversation.js'
import {isInside} from '../../platform/paths.js'
import {asInstalled, testCommandOf} from '../../platform/project-commands.js'
import {shellsOf} from '../shell/index.js'

const NOT_CODE =
  /\.(md|mdx|txt|rst|adoc|log|csv|svg|png|jpe?g|gif)$|^(LICEN[CS]E|README|CHANGELOG|NOTICE|\.gitignore)$/i
/** A server or a watcher never ends by itself, so stopping it loses no work. */
const SERVICE =
  /\b(serve|runserver|http\.server|http-server|uvicorn|gunicorn|nodemon|redis-server|flask run|tail -[fF]|(npm|pnpm|yarn|bun|next)( run)? (dev|start|watch|preview))(\s|$)|[\s/]server\.\w+(\s|$)|--watch\b|\.listen\(/

/** A lone `sed -i FILE`, `perl -pi FILE` or `cat > FILE`: an edit, although it is a command. */
function fileEditedBy(command: string): string | undefined {
  const [first = '', ...body] = command.trim().split('\n')
  const line = first.replace(/'[^']*'|"[^"]*"/g, "''")
  const endsWithHeredoc = body.length === 0 || (line.includes('<<') && first.includes(body.at(-1) ?? ''))
  if (/[;&|]/.test(line) || !endsWithHeredoc) return undefined
  if (/^(sed|perl) /.test(line) && / -[a-zE0]*i/.test(line)) return line.split(/\s+/).at(-1)
  return /^(cat|echo|printf) /.test(line) ? />\s*([^\s<>]+)/.exec(line)?.[1] : undefined
}

export interface RunningCommand {
  /** Its id and its command line. */
  label: string
  isService: boolean
}

export function runningCommands(conversation: Conversation): RunningCommand[] {
  const shells = conversation.use(shellsOf)
  const listed = shells
    .list()
    .filter(({status}) => status === 'running')
    .map(({id, command}) => ({command, label: `${id} (${oneLine(command)})`}))
  const detached = shells
    .leftRunning()
    .map((command) => ({command, label: `what was started with & (${oneLine(command)})`}))
  return [...listed, ...detached].map(({command, label}) => ({label, isService: SERVICE.test(command)}))
}

/** Follows whether code was changed after the last command. */
export class UncheckedEdits {
  private isUnchecked = false

  constructor(private readonly conversation: Conversation) {}

  add(event: AgentEvent): void {
    if (event.type !== 'tool_end' || event.denial) return
    const {cwd} = this.conversation.project.workspace
    const isCode = (file: string): boolean => isInside(cwd, file) && !NOT_CODE.test(path.basename(file))
    for (const effect of this.effectsOf(event.call)) {
      const isEdit = effect.kind === 'write' || effect.kind === 'delete'
      const edited = effect.kind === 'exec' ? fileEditedBy(effect.command) : isEdit ? effect.path : undefined
      if (edited !== undefined) this.isUnchecked ||= !event.output.isError && isCode(path.resolve(cwd, edited))
      else if (effect.kind === 'exec') this.isUnchecked &&= /^git [^;&|]*$/.test(effect.command)
    }
  }

  /** The project's test command, if there is unchecked code and the model may run it. */
  async dueCommand(): Promise<string | undefined> {
    const {conversation} = this
    const {workspace, env} = conversation.project
    const declared = this.isUnchecked ? testCommandOf(workspace.cwd) : undefined
    if (declared === undefined) return undefined
    const {command} = asInstalled(declared, workspace.cwd, env)
    const tool = conversation.project.catalog.tools.providing('shell')
    if (!(await conversation.offeredTools()).some(({name}) => name === tool)) return undefined
    const {decision} = await conversation.judge({tool, input: {command}, effects: [{kind: 'exec', command}]})
    return decision === 'allow' ? command : undefined
  }

  private effectsOf({name, input}: ToolCall): Effect[] {
    const {catalog, workspace, host} = this.conversation.project
    try {
      return catalog.tools.get(name)?.effects(input, {workspace, home: host.places.home}) ?? []
    } catch {
      // The arguments were invalid, so the call did not run.
      return []
    }
  }
}
