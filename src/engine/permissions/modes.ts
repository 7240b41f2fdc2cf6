import type {Settings} from '../../config/settings.js'
import {UsageError} from '../../core/errors.js'
import {MODES, type Mode, stricterMode} from '../../core/permissions.js'
import {looseName} from '../../core/text.js'
import {DEFAULT_MODE, DISABLE_BYPASS} from './settings.js'

const NAMES = new Map<string, Mode>([
  ...MODES.map((mode): [string, Mode] => [mode.toLowerCase(), mode]),
  ...['strict', 'manual', 'dontask'].map((name): [string, Mode] => [name, 'default']),
  ...['trusted', 'auto'].map((name): [string, Mode] => [name, 'acceptEdits']),
  ...['autopilot', 'bypass'].map((name): [string, Mode] => [name, 'bypassPermissions']),
])

const unknownMode = (name: string): string =>
  `"${name}" is not a permission mode. Use plan, default (strict), acceptEdits (trusted), workspace, bypassPermissions (autopilot) or dontAsk.`

export const isModeName = (name: string): boolean => NAMES.has(looseName(name))

/** The mode for any of its names, in any letter case. Throws a UsageError that lists them. */
export function parseMode(name: string): Mode {
  const mode = NAMES.get(looseName(name))
  if (!mode) throw new UsageError(unknownMode(name))
  return mode
}

/** Why the settings do not let a run use this mode, if they do not. */
export function objectionTo(mode: Mode, settings: Settings): string | undefined {
  const ban = settings.all(DISABLE_BYPASS).find(({value}) => value !== false)
  if (ban && mode === 'bypassPermissions')
    return `${ban.layer.file} turns bypassPermissions off. Use workspace with allow rules instead.`
  return undefined
}

/** The mode that a run starts in. `dontAsk` is the default mode with every question answered no. */
export function startingMode(
  settings: Settings,
  flag: string | undefined,
  warn: (text: string) => void,
): {mode: Mode; neverAsks: boolean} {
  const {value: stored, layer} = settings.find(DEFAULT_MODE) ?? {}
  let name = flag ?? settings.get(DEFAULT_MODE)
  if (stored && layer?.scope === 'managed' && stricterMode(parseMode(name), parseMode(stored)) !== parseMode(name)) {
    warn(`${layer.file} sets the permission mode to ${stored}, which outranks --permission-mode ${name}.`)
    name = stored
  }
  const objection = objectionTo(parseMode(name), settings)
  if (objection) throw new UsageError(objection)
  return {mode: parseMode(name), neverAsks: looseName(name) === 'dontask'}
}
