import {Flags, type Interfaces} from '@oclif/core'
import type {Project} from '../config/project.js'
import {UsageError} from '../core/errors.js'
import type {Decision, Denial} from '../core/permissions.js'
import {splitToolList} from '../core/tool-names.js'
import type {RuleScope} from '../engine/permissions/rules/edit.js'
import {DECISIONS} from '../engine/permissions/rules/rule.js'
import {CcCommand} from './command.js'
import {runFlags} from './run-flags.js'

const ungrouped = {helpGroup: undefined}

export const sourceFlags = {
  settings: {...runFlags.settings, ...ungrouped},
  trust: {...runFlags.trust, ...ungrouped},
}

export const scopeFlags = {
  local: Flags.boolean({
    description: 'In .claude/settings.local.json, which is yours alone',
    exclusive: ['project', 'user'],
  }),
  project: Flags.boolean({description: 'In .claude/settings.json, which the team shares', exclusive: ['user']}),
  user: Flags.boolean({description: 'In ~/.claude/settings.json, for all your projects'}),
}

export function scopeOf(flags: Partial<Interfaces.InferredFlags<typeof scopeFlags>>): RuleScope | undefined {
  return (['local', 'project', 'user'] as const).find((scope) => flags[scope])
}

/** Joins the words of a rule that was typed without quotes, so that none of them is taken for a flag. */
export function withWholeRules(argv: readonly string[]): string[] {
  const words: string[] = []
  for (const word of argv)
    words.push(
      /^[\w.-]+\([^)]*$/.test(words.at(-1) ?? '') && !/^--(local|project|user|json)$/.test(word)
        ? `${words.pop()} ${word}`
        : word,
    )
  return words
}

/** The decision may stand before the rules or after them. */
export function decisionAndRules(words: readonly unknown[]): {decision: Decision | undefined; rules: string[]} {
  const texts = words.map((word) => String(word).trim())
  const decisionOf = (word = ''): Decision | undefined => DECISIONS.find((name) => name === word.toLowerCase())
  const decision = decisionOf(texts[0]) ?? decisionOf(texts.at(-1))
  const rules = texts
    .filter((word) => decision === undefined || decisionOf(word) !== decision)
    .flatMap((word) => (/^[\w.-]+\s*\(/.test(word) ? [word] : splitToolList(word)))
  return {decision, rules}
}

/** The base of `cc permissions` and its subcommands. */
export abstract class PermissionsCommand extends CcCommand {
  /** The project as a run would see it, with a warning if that is less than its files say. */
  protected openAsRun(options: Parameters<CcCommand['openProject']>[0] = {}): Project {
    const project = this.openProject(options)
    const {withheld} = project.trust
    if (withheld.length > 0)
      this.warn(`This project is not trusted, so these are ignored: ${withheld.join('; ')}. Run "cc trust".`)
    return project
  }

  /** Those of the named session; else of this conversation, or of the project's last one. */
  protected async denialsOf(id: string | undefined): Promise<{sessionId: string; denials: Denial[]}> {
    let session = id === undefined ? this.live?.conversation.session : undefined
    if (!session) {
      const {SessionStore} = await import('../engine/sessions/store.js')
      const {Session} = await import('../engine/sessions/session.js')
      const {host, workspace} = this.openProject()
      const store = new SessionStore(host.places, workspace)
      const stored = id === undefined ? store.latest() : store.find(id)
      if (!stored) throw new UsageError('This project has no session yet. Run "cc agent" first, or give a session id.')
      session = Session.read(stored, (text) => this.warn(text))
    }
    const denials = session.entries.flatMap((entry) => (entry.type === 'denial' ? [entry.denial] : []))
    return {sessionId: session.id, denials}
  }
}
