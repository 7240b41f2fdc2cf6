import {Args} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {findAgentType} from '../../engine/agent/agent-types.js'

export default class AgentsShow extends CcCommand {
  static override description = "Show a sub-agent's tools, model and instructions"
  static override examples = ['cc agents show explorer', 'cc agents show review:security --json']
  static override args = {name: Args.string({description: 'The sub-agent', required: true, ignoreStdin: true})}
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(AgentsShow)
    const type = findAgentType(this.openProject(), args.name, (text) => this.warn(text))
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
    this.report(flags.json, data, () =>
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
}
