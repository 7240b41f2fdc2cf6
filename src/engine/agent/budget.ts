import {Halt} from '../../core/events.js'
import {plural} from '../../core/text.js'
import {addUsage, formatUsd, NO_USAGE, type Pricer, type Usage, type UsageRecord} from '../../core/usage.js'

/** Until a request ends, it counts as if its reply were this long. */
const LONGEST_REPLY_TOKENS = 64_000

interface PlannedRequest {
  provider: string
  model: string
  promptTokens(): number
}

/** What is left of the nearest limit, and that limit. Both are infinite if there is none. */
export interface Remaining {
  left: number
  max: number
}

function nearer(own: Remaining, parent: Remaining | undefined): Remaining {
  return parent && parent.left < own.left ? parent : own
}

/** How messages name a limit, and what they advise. */
interface Wording {
  name: string
  ifUnpriced: string
  ifUncounted: string
  ifSpent: string
}

const OF_FLAG: Wording = {
  name: '--max-budget-usd',
  ifUnpriced: 'Add its price under llm.pricing, or drop the flag.',
  ifUncounted: 'Drop the flag.',
  ifSpent: 'Raise --max-budget-usd to go on.',
}

/** The money of one run and all its sub-agents. Several runs share a limit through a common `parent`. */
export class Budget {
  usage: Usage = NO_USAGE
  /** What the priced requests cost. */
  costUsd = 0
  requests = 0
  readonly unpricedModels = new Set<string>()
  private dearestUsd = 0
  private readonly underWay = new Set<{atMostUsd: number}>()
  private readonly waiting = new Set<() => void>()
  private readonly listeners: (() => void)[] = []

  constructor(
    private readonly price: Pricer,
    private readonly maxUsd?: number,
    private readonly parent?: Budget,
    private readonly wording = OF_FLAG,
  ) {}

  /** Why a model cannot be used under this budget, if it cannot. */
  async objectionTo(provider: string, model: string): Promise<string | undefined> {
    const inherited = await this.parent?.objectionTo(provider, model)
    if (inherited || this.maxUsd === undefined) return inherited
    if ((await this.price({provider, model, usage: NO_USAGE}, new Date())) !== undefined) return undefined
    return `${this.wording.name} cannot hold for ${provider}/${model}, which is unpriced. ${this.wording.ifUnpriced}`
  }

  get isSpent(): boolean {
    return (this.maxUsd !== undefined && this.costUsd >= this.maxUsd) || this.parent?.isSpent === true
  }

  get remaining(): Remaining {
    const {maxUsd: max = Number.POSITIVE_INFINITY} = this
    return nearer({left: max - this.costUsd, max}, this.parent?.remaining)
  }

  /** Has `listener` called after each request that this budget, or one under it, pays for. */
  onCharge(listener: () => void): void {
    this.listeners.push(listener)
  }

  /**
   * Called before each paid request; throws when it must not be made. While the requests under way could use up
   * what is left, it waits for them. The function that it returns says that the request is over.
   */
  async admit(request: PlannedRequest, signal: AbortSignal): Promise<() => void> {
    const limits = this.chain.filter(({maxUsd}) => maxUsd !== undefined)
    if (limits.length === 0) return () => {}
    const {provider, model} = request
    const objection = await this.objectionTo(provider, model)
    if (objection) throw new Halt('max_budget', objection)
    const usage = {...NO_USAGE, input: request.promptTokens(), output: LONGEST_REPLY_TOKENS}
    const atMostUsd = (await this.price({provider, model, usage}, new Date())) ?? 0
    for (;;) {
      signal.throwIfAborted()
      for (const limit of limits.toReversed()) limit.refuseIfSpent()
      const crowded = limits.find((limit) => limit.isSpokenFor)
      if (!crowded) break
      await crowded.nextEnd(signal)
    }
    const hold = {atMostUsd}
    for (const limit of limits) limit.underWay.add(hold)
    return () => {
      for (const limit of limits) if (limit.underWay.delete(hold)) for (const wake of [...limit.waiting]) wake()
    }
  }

  /** Returns the request's cost. */
  async charge(record: UsageRecord): Promise<number | undefined> {
    const cost = await this.price(record, new Date())
    const {chain} = this
    for (const budget of chain) {
      budget.usage = addUsage(budget.usage, record.usage)
      budget.costUsd += cost ?? 0
      budget.dearestUsd = Math.max(budget.dearestUsd, cost ?? 0)
      budget.requests++
      if (cost === undefined) budget.unpricedModels.add(record.model)
    }
    for (const listener of chain.flatMap(({listeners}) => listeners)) listener()
    return cost
  }

  private get chain(): Budget[] {
    return [this, ...(this.parent?.chain ?? [])]
  }

  private get isSpokenFor(): boolean {
    const held = [...this.underWay].reduce((sum, {atMostUsd}) => sum + Math.max(atMostUsd, this.dearestUsd), 0)
    return held > 0 && this.costUsd + held >= (this.maxUsd ?? Number.POSITIVE_INFINITY)
  }

  private nextEnd(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.waiting.delete(wake)
        signal.removeEventListener('abort', wake)
        resolve()
      }
      this.waiting.add(wake)
      signal.addEventListener('abort', wake)
    })
  }

  private refuseIfSpent(): void {
    const {maxUsd = Number.POSITIVE_INFINITY} = this
    const [uncounted] = this.unpricedModels
    if (uncounted !== undefined)
      throw new Halt(
        'max_budget',
        `${this.wording.name} cannot hold, as the server gives no token counts for ${uncounted}. ${this.wording.ifUncounted}`,
      )
    if (this.costUsd >= maxUsd)
      throw new Halt(
        'max_budget',
        `Stopped at the budget: ${formatUsd(this.costUsd)} spent of ${formatUsd(maxUsd)}. ${this.wording.ifSpent}`,
      )
  }
}

/** The model replies that one prompt may take, over the whole tree of agents. */
export class TurnLimit {
  private used = 0

  constructor(
    private readonly max = Number.POSITIVE_INFINITY,
    private readonly parent?: TurnLimit,
  ) {}

  get isSpent(): boolean {
    return this.used >= this.max || this.parent?.isSpent === true
  }

  get remaining(): Remaining {
    return nearer({left: this.max - this.used, max: this.max}, this.parent?.remaining)
  }

  take(): void {
    if (this.used >= this.max)
      throw new Halt(
        'max_turns',
        `Stopped after ${plural(this.max, 'turn')} with the work unfinished. Raise --max-turns, or go on with --continue.`,
      )
    this.parent?.take()
    this.used++
  }
}
