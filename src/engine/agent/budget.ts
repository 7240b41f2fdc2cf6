import {Halt} from '../../core/events.js'
import {addUsage, formatUsd, NO_USAGE, type Pricer, type Usage, type UsageRecord} from '../../core/usage.js'

/** What is left of the nearest limit, and that limit. Both are infinite if there is none. */
export interface Remaining {
  left: number
  max: number
}

function nearer(own: Remaining, parent: Remaining | undefined): Remaining {
  return parent && parent.left < own.left ? parent : own
}

/** The money of one run and all its sub-agents. Several runs share a limit through a common `parent`. */
export class Budget {
  usage: Usage = NO_USAGE
  /** What the priced requests cost. */
  costUsd = 0
  requests = 0
  readonly unpricedModels = new Set<string>()

  constructor(
    private readonly price: Pricer,
    private readonly maxUsd?: number,
    private readonly parent?: Budget,
  ) {}

  /** Why a model cannot be used under this budget, if it cannot. */
  async objectionTo(provider: string, model: string): Promise<string | undefined> {
    if (this.maxUsd === undefined) return this.parent?.objectionTo(provider, model)
    if ((await this.price({provider, model, usage: NO_USAGE}, new Date())) !== undefined) return undefined
    return `--max-budget-usd cannot hold for ${provider}/${model}, which is unpriced. Add its price under llm.pricing, or drop the flag.`
  }

  get isSpent(): boolean {
    return (this.maxUsd !== undefined && this.costUsd >= this.maxUsd) || this.parent?.isSpent === true
  }

  get remaining(): Remaining {
    const {maxUsd: max = Number.POSITIVE_INFINITY} = this
    return nearer({left: max - this.costUsd, max}, this.parent?.remaining)
  }

  /** Called before each paid request; throws when it must not be made. */
  async admit(provider: string, model: string): Promise<void> {
    await this.parent?.admit(provider, model)
    if (this.maxUsd === undefined) return
    const objection = await this.objectionTo(provider, model)
    if (objection) throw new Halt('max_budget', objection)
    const [uncounted] = this.unpricedModels
    if (uncounted !== undefined)
      throw new Halt(
        'max_budget',
        `--max-budget-usd cannot hold, as the server gives no token counts for ${uncounted}. Drop the flag.`,
      )
    if (this.isSpent)
      throw new Halt(
        'max_budget',
        `Stopped at the budget: ${formatUsd(this.costUsd)} spent of ${formatUsd(this.maxUsd)}. Raise --max-budget-usd to go on.`,
      )
  }

  /** Returns the request's cost. */
  async charge(record: UsageRecord): Promise<number | undefined> {
    const cost = await this.price(record, new Date())
    for (let budget: Budget | undefined = this; budget; budget = budget.parent) {
      budget.usage = addUsage(budget.usage, record.usage)
      budget.costUsd += cost ?? 0
      budget.requests++
      if (cost === undefined) budget.unpricedModels.add(record.model)
    }
    return cost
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
        `Stopped after ${this.max} turns with the work unfinished. Raise --max-turns, or go on with --continue.`,
      )
    this.parent?.take()
    this.used++
  }
}
