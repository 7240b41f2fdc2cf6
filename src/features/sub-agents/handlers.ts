import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import {findAgentType, listAgentTypes} from '../../engine/agent/index.js'
import type {Call} from '../../engine/commands/index.js'
import {createAgentFile} from './scaffold.js'

type NamedCall<Flags = object> = Call<Flags & {json?: boolean}, {name: string}>

export function listAgents(call: Call<{json?: boolean}>): void {
  const {types, problems} = listAgentTypes(call.openProject())
  for (const problem of problems) call.warn(problem)
  const rows = types.map(({name, description, source, file = null, tools = null, model = null}) => ({
    name,
    description,
    source,
    file,
    tools,
    model,
  }))
  call.report(call.flags.json, rows, () =>
    formatTable(rows.map(({name, source, description}) => [name, source, oneLine(description, 80)])),
  )
}

export function showAgent(call: NamedCall): void {
  const {args, flags} = call
  const type = findAgentType(call.openProject(), args.name, call.warn)
  const {name, description, source, file, tools, disallowedTools, model, ceiling, maxTurns, instructions} = type
  const data = {
    name,
    description,
    source,
    file,
    tools,
    disallowedTools,
    model,
    permissionMode: ceiling,
    maxTurns,
    instructions,
  }
  call.report(flags.json, data, () =>
    [
      `${name}: ${description}`,
      `From:  ${file ?? 'built in'}`,
      `Tools: ${tools?.join(', ') ?? 'those of its parent'}${disallowedTools ? `, but not ${disallowedTools.join(', ')}` : ''}`,
      `Model: ${model ?? 'that of its parent'}`,
      ...(ceiling ? [`Mode:  at most ${ceiling}`] : []),
      ...(maxTurns ? [`Turns: at most ${maxTurns}`] : []),
      ...(instructions ? ['', instructions] : []),
    ].join('\n'),
  )
}

export function newAgent(call: NamedCall<Parameters<typeof createAgentFile>[2]>): void {
  const {args, flags} = call
  const file = createAgentFile(call.openProject(), args.name, flags)
  call.report(
    flags.json,
    {name: args.name, file},
    () => `Wrote ${file}. Edit it, then try: cc agents run ${args.name} "a task"`,
  )
}
