import {createHash} from 'node:crypto'
import type {AgentEvent} from '../../core/events.js'
import {type Effect, mayWrite} from '../../core/tool.js'
import {isWaitCommand} from '../../core/waiting.js'

/** How often a call comes back, with nothing new in between, before it counts as stuck. */
const MAX_RETURNS = 2
const UNFINISHED = /\b(still running|pending|queued|in[ _]progress|health: starting|ContainerCreating)\b/i
/** Test runners call a skipped test pending. */
const TEST_SUMMARY = /\b\d+ (passing|examples?|specs?)\b/

export type EndedCall = Extract<AgentEvent, {type: 'tool_end'}> & {effects: Effect[]}

function signatureOf({call, output}: EndedCall): string {
  // A model rewords its description, and a test run reports a new duration, while nothing else differs.
  const input = Object.entries({...call.input, description: undefined}).sort(([one], [other]) => (one < other ? -1 : 1))
  const result = output.text.replace(/\b\d[\d.]{0,20} ?(ms|s|seconds)\b|duration_ms:? [\d.]+/g, '')
  return createHash('sha1')
    .update(JSON.stringify([call.name, input, result, output.images]))
    .digest('base64')
}

function isWaiting({call, effects, output}: EndedCall): boolean {
  if (effects.some((effect) => effect.kind === 'exec' && isWaitCommand(effect.command))) return true
  const isLocal = 'todos' in call.input || effects.some(({kind}) => ['read', 'write', 'delete'].includes(kind))
  return !isLocal && UNFINISHED.test(output.text.slice(-400)) && !TEST_SUMMARY.test(output.text)
}

/** Notices calls that come back with the same result and no effect, alone or in a cycle. */
export class Repeats {
  private readonly known = new Set<string>()
  private readonly returns = new Map<string, number>()
  private files: string | undefined

  /** `fingerprint` tells whether files changed. It is slow, so it is asked only once a writing call has come back. */
  constructor(private readonly fingerprint: () => Promise<string>) {}

  /** `new`: the round did some work. `stuck`: it is one repeat too many. */
  async judge(round: readonly EndedCall[]): Promise<'new' | 'stuck' | undefined> {
    const signatures = round.map(signatureOf)
    const fresh = round.filter((_, index) => !this.known.has(signatures[index] ?? ''))
    for (const signature of signatures) this.known.add(signature)
    if (fresh.length > 0 || round.some(isWaiting)) {
      this.returns.clear()
      this.files = undefined
      return fresh.some(({output, effects}) => !output.isError && effects.length > 0) ? 'new' : undefined
    }
    if (round.some(({effects}) => mayWrite(effects))) {
      const before = this.files
      this.files = await this.fingerprint()
      if (before !== undefined && before !== this.files) this.returns.clear()
    }
    for (const signature of new Set(signatures)) this.returns.set(signature, (this.returns.get(signature) ?? 0) + 1)
    return signatures.some((signature) => (this.returns.get(signature) ?? 0) >= MAX_RETURNS) ? 'stuck' : undefined
  }
}
