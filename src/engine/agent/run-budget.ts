import {MAX_BUDGET_USD, policyLayers} from '../../config/policy.js'
import type {Project} from '../../config/project.js'
import {formatUsd} from '../../core/usage.js'
import {createPricer} from '../pricing/pricer.js'
import {PRICING} from '../pricing/settings.js'
import {Budget} from './budget.js'

/** A run's budget, inside the one that it shares with other runs, or else inside the policy's cap. */
export function openBudget(
  project: Project,
  maxUsd: number | undefined,
  shared: Budget | undefined,
  warn: (text: string) => void,
): Budget {
  const {settings} = project
  const price = createPricer(project)
  const cap = settings.find(MAX_BUDGET_USD)
  if (!cap) return new Budget(price, maxUsd, shared)
  const caps = `The policy ${cap.layer.file} caps a run at ${formatUsd(cap.value)}`
  if (maxUsd !== undefined && maxUsd > cap.value) warn(`${caps}, so that limit applies in place of yours.`)
  for (const {layer} of settings.all(PRICING))
    if (!policyLayers(settings, cap.layer).includes(layer))
      warn(`${caps}, so the prices in ${layer.file} are not used.`)
  const wording = {
    name: `The cap in the policy ${cap.layer.file}`,
    ifUnpriced: 'Choose another model, or have your administrator price it under llm.pricing there.',
    ifUncounted: 'Ask your administrator.',
    ifSpent: `That is the cap in the policy ${cap.layer.file}.`,
  }
  return new Budget(price, maxUsd, shared ?? new Budget(price, cap.value, undefined, wording))
}
