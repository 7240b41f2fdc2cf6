import {AVAILABLE_MODELS, policyLayers, policyRefusal} from '../../config/policy.js'
import type {Settings} from '../../config/settings.js'
import {CLAUDE_ALIASES, plainModelId} from './models.js'
import {envIn} from './pins.js'

/** A policy's `availableModels`. */
export interface AllowedModels {
  file: string
  /** As it lists them. */
  names: string[]
  /** What the policy itself says that a listed family stands for, such as the name of a deployment. */
  standIns: string[]
}

const loose = (name: string): string => name.toLowerCase().replace(/\[1m\]$|:latest$/, '')

export const aliasVariable = (alias: string): string => `ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`

export function allowedModels(settings: Settings): AllowedModels | undefined {
  const found = settings.find(AVAILABLE_MODELS)
  if (!found) return undefined
  const names = found.value.map((name) => name.trim()).filter(Boolean)
  const standIns = policyLayers(settings, found.layer).flatMap((layer) =>
    names.flatMap((name) => envIn(layer)[aliasVariable(loose(name))] || []),
  )
  return {file: found.layer.file, names, standIns}
}

/** A family is read from the model's own name, since the user can point an alias at any model. */
export function isAllowed(allowed: AllowedModels | undefined, model: string): boolean {
  if (!allowed) return true
  const id = plainModelId(model)
  // A cloud puts the name into a URL, so one with any other character could lead to another model.
  const family = /^claude-[\d-]*([a-z]+)[\w:-]*$/.exec(id)?.[1]
  return [...allowed.names, ...allowed.standIns]
    .map(loose)
    .some((name) => (Object.hasOwn(CLAUDE_ALIASES, name) ? name === family : name === loose(model) || name === id))
}

/** Gives the model back, or throws. `source` names the setting or variable that chose it, if one did. */
export function checkModel(allowed: AllowedModels | undefined, model: string, source?: string): string {
  if (!allowed || isAllowed(allowed, model)) return model
  const advice = allowed.names.length > 0 ? `Choose from ${allowed.names.join(', ')}` : 'It lists none: work elsewhere'
  const asker = source ? `, and ${source} asks for it` : ''
  throw policyRefusal(allowed.file, `does not list ${model} in availableModels${asker}`, advice)
}
