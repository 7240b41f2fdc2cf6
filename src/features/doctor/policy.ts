import type {Layer} from '../../config/layers.js'
import {AVAILABLE_MODELS, CLEANUP_PERIOD_DAYS, MAX_BUDGET_USD, policyLayers} from '../../config/policy.js'
import type {Project} from '../../config/project.js'
import {plural} from '../../core/text.js'
import {formatUsd} from '../../core/usage.js'
import {maskSetting, pinnedProvider, pinnedUrl, providersOf} from '../../engine/providers/index.js'
import {type Finding, failure, ok} from './check.js'

function said<Value>(rule: {value: Value; layer: Layer} | undefined, words: (value: Value) => string): string[] {
  return rule ? [`${words(rule.value)} (${rule.layer.file})`] : []
}

function urlRules(project: Project): string[] {
  const only = pinnedProvider(project.settings)?.value
  const rows = providersOf(project).filter(({name}) => (only ?? name) === name)
  const pins = rows.map((row) => ({row, pin: pinnedUrl(project.settings, row)}))
  const isForAll = pins.every(({pin}) => pin && pin.value === pins[0]?.pin?.value)
  const rules = (isForAll ? pins.slice(0, 1) : pins).flatMap(({row, pin}) =>
    said(pin, (url) => `Requests${isForAll ? '' : ` for ${row.name}`} go only to ${maskSetting('url', url)}`),
  )
  // Half a pin is easily taken for a whole one.
  if (only && rules.length === 0) return ['Any URL may be used, since the policy has no llm.baseUrl']
  return rules.length > 0 && !isForAll
    ? [...rules, 'Any provider may be used, since the policy has no llm.provider']
    : rules
}

/** Such an entry may mean anything, so it refuses more than was meant. */
export function checkListEntries({settings}: Project): Finding[] {
  return settings.definitions.flatMap((definition) => {
    const {key, canRead} = definition
    if (!canRead) return []
    return settings.all(definition).flatMap(({value, layer}) =>
      [value]
        .flat()
        .filter((entry) => !canRead(entry))
        .map((entry) =>
          failure(`${key} in ${layer.file} lists ${JSON.stringify(entry)}, which cannot be read. Mend it.`),
        ),
    )
  })
}

/** The managed files with their keys, and then each rule on models, spending and sessions. */
export function checkPolicy(project: Project): Finding[] {
  const {settings} = project
  const files = policyLayers(settings).map(
    ({file, values}) => `${file} sets ${Object.keys(values).join(', ') || 'nothing'}`,
  )
  if (files.length === 0) return [ok('No managed settings are in force.')]
  return [
    ...files,
    ...said(pinnedProvider(settings), (name) => `Only the provider ${name}`),
    ...urlRules(project),
    ...said(settings.find(AVAILABLE_MODELS), (names) => `Only these models: ${names.join(', ') || 'none'}`),
    ...said(settings.find(MAX_BUDGET_USD), (usd) => `A run may spend ${formatUsd(usd)}`),
    ...said(settings.find(CLEANUP_PERIOD_DAYS), (days) => `Sessions are kept for ${plural(days, 'day')}`),
  ].map(ok)
}
