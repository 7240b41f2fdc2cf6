import {type Settings, settingError} from './settings.js'

export const THEMES = ['auto', 'dark', 'light', 'mono'] as const
export type ThemeName = (typeof THEMES)[number]

/** The settings under `repl`. */
export interface Preferences {
  theme: ThemeName
  vim: boolean
  statusLine: boolean
}

export const DEFAULT_PREFERENCES: Readonly<Preferences> = {theme: 'auto', vim: false, statusLine: true}

function themeOf(settings: Settings): ThemeName {
  const own = settings.get('repl.theme')
  // Claude Code's themes have names such as `light-daltonized`.
  const name = own ? String(own.value) : String(settings.get('theme')?.value).replace(/-.*/, '')
  const theme = THEMES.find((known) => known === name.trim().toLowerCase())
  if (own && !theme)
    throw settingError(own.layer, ['repl', 'theme'], `"repl.theme" must be one of ${THEMES.join(', ')}.`)
  return theme ?? DEFAULT_PREFERENCES.theme
}

/** Claude Code's `theme` and `editorMode` apply until ours are set. */
export function preferencesOf(settings: Settings): Preferences {
  return {
    theme: themeOf(settings),
    vim: settings.boolean('repl.vim') ?? settings.get('editorMode')?.value === 'vim',
    statusLine: settings.boolean('repl.statusLine') ?? DEFAULT_PREFERENCES.statusLine,
  }
}
