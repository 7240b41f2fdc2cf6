import {Args} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {PermissionsCommand, sourceFlags} from '../../cli/permissions-command.js'
import {UsageError} from '../../core/errors.js'
import {plural} from '../../core/text.js'
import {isModeName, parseMode, startingMode} from '../../engine/permissions/modes.js'
import {describeRules, listedRules} from '../../engine/permissions/report.js'
import {loadRules} from '../../engine/permissions/rules/load.js'

export default class Permissions extends PermissionsCommand {
  static override description = 'Show the permission mode and rules, change them, or try a call against them'
  static override examples = ['cc permissions', 'cc permissions test Bash "git push origin main"']
  static override args = {mode: Args.string({description: 'In a conversation, a mode to switch to', ignoreStdin: true})}
  static override flags = {...sourceFlags, ...jsonFlag}
  static slash = {
    aliases: ['permission'],
    argumentHint: '[mode [MODE] | rules | add | remove | reset | denials | test | lint | suggest]',
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Permissions)
    const conversation = this.live?.conversation
    if (args.mode !== undefined) {
      if (!conversation || !isModeName(args.mode))
        throw new UsageError(
          `"${args.mode}" is not a permissions command. Use list, add, remove, reset, mode, test, lint, denials or suggest.`,
        )
      conversation.setMode(parseMode(args.mode))
    }
    const warn = (text: string): void => void this.warn(text)
    const project = this.openAsRun({settings: flags.settings, trust: flags.trust})
    const mode = conversation?.mode ?? startingMode(project.settings, undefined, warn).mode
    const rules = listedRules(loadRules(project, conversation?.options ?? {}, warn))
    const table = args.mode === undefined ? `\n${describeRules(rules, project.workspace.cwd)}` : ''
    this.report(flags.json, {mode, rules}, () => `Mode: ${mode}, with ${plural(rules.length, 'rule')}.${table}`)
  }
}
