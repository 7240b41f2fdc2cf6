import {CcError} from '../core/errors.js'
import type {Call} from '../engine/commands/index.js'
import {Models} from '../engine/providers/index.js'
import {runStatusCommand, statusCommandOf, statusPayload} from '../frontends/repl/status/command.js'
import {withoutStyle} from '../frontends/repl/terminal/width.js'

export async function previewStatusLine(
  call: Call<{settings?: string; trust?: boolean; json?: boolean}>,
): Promise<void> {
  const {flags} = call
  const project = call.openProject({settings: flags.settings, trust: flags.trust})
  const command = statusCommandOf(project)
  const isWithheld = project.trust.withheld.some((part) => part.includes('status line'))
  const untrusted = 'This project is not trusted, so its status line is ignored. Run "cc trust", or pass --trust.'
  if (isWithheld && !command) throw new CcError(untrusted)
  if (isWithheld) call.warn(untrusted)
  if (!command) {
    const example = '{"statusLine": {"type": "command", "command": "./status.sh"}}'
    const text = `No statusLine command is in force. Set one in .claude/settings.json:\n  ${example}`
    return call.report(flags.json, {command: null, line: null, input: null}, () => text)
  }
  const models = new Models(project, {}, {})
  const input = statusPayload(project, models.choice.model, await models.contextWindow())
  const line = await runStatusCommand(command, input, project)
  if (call.isTerminal && !project.env.NO_COLOR && !flags.json) call.log(line)
  else call.report(flags.json, {command, line: withoutStyle(line), input}, () => withoutStyle(line))
}
