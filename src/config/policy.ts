// What managed settings bind, whatever a flag, a variable, a plugin or a program asks for.
import {UsageError} from '../core/errors.js'
import {defineSetting, TEXT_LIST} from '../core/setting.js'
import type {Layer} from './layers.js'
import type {Settings} from './settings.js'

const MANAGED = {scope: 'managed', restricts: true} as const

export const AVAILABLE_MODELS = defineSetting({
  ...MANAGED,
  key: 'availableModels',
  section: 'Models',
  schema: TEXT_LIST,
  mistakenFor: ['allowedModels'],
  description: 'In [managed settings](policy.md): the only models that may be used',
})

export const MAX_BUDGET_USD = defineSetting({
  ...MANAGED,
  key: 'maxBudgetUsd',
  section: 'Models',
  schema: {type: 'number', minimum: 0},
  expected: 'a number of dollars, such as 5',
  mistakenFor: ['maxBudget'],
  description: 'In [managed settings](policy.md): the most that a run may spend',
})

export const CLEANUP_PERIOD_DAYS = defineSetting({
  key: 'cleanupPeriodDays',
  section: 'General',
  scope: 'managed',
  schema: {type: 'integer', minimum: 0},
  expected: 'a whole number of days',
  trust: 'harmless',
  binds: true,
  description: 'In [managed settings](policy.md): the days for which an unused session is kept',
})

export const POLICY_SETTINGS = [AVAILABLE_MODELS, MAX_BUDGET_USD, CLEANUP_PERIOD_DAYS]

/** Highest first. With `lowest`, only those that rank with it or above, so that a lower policy cannot undo it. */
export function policyLayers({layers}: Settings, lowest?: Layer): Layer[] {
  return layers.slice(0, lowest && layers.indexOf(lowest) + 1).filter(({scope}) => scope === 'managed')
}

/** `rule` ends the sentence "The policy FILE …". */
export function policyRefusal(file: string, rule: string, advice: string): UsageError {
  return new UsageError(`The policy ${file} ${rule}. ${advice}, or ask your administrator.`)
}
