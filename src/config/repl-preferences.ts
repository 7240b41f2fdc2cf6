import {defineSetting, SWITCH, TEXT} from '../core/setting.js'
import type {Settings} from './settings.js'

export const THEMES = ['auto', 'dark', 'light', 'mono'] as const
export type ThemeName = (typeof THEMES)[number]

/** The settings under `repl`. */
export interface Preferences {
  theme: ThemeName
  vim: boolean
  statusLine: boolean
  notify: boolean
}

export const DEFAULT_PREFERENCES: Readonly<Preferences> = {theme: 'auto', vim: false, statusLine: true, notify: true}

const section = 'The REPL'

export const PREFERENCES = {
  theme: defineSetting({
    key: 'repl.theme',
    section,
    schema: {enum: THEMES},
    defaultText: '`theme`, else `auto`',
    description: "The [REPL](repl.md)'s colours: `auto`, `dark`, `light` or `mono`",
  }),
  vim: defineSetting({
    key: 'repl.vim',
    section,
    schema: SWITCH,
    defaultText: 'on if `editorMode` is `vim`',
    description: "Vim's keys in the editor",
  }),
  statusLine: defineSetting({
    key: 'repl.statusLine',
    section,
    schema: SWITCH,
    default: DEFAULT_PREFERENCES.statusLine,
    description: 'Shows the status line',
  }),
  notify: defineSetting({
    key: 'repl.notify',
    section,
    schema: SWITCH,
    default: DEFAULT_PREFERENCES.notify,
    description: "Shows the state in the window's title, and alerts you when a long turn ends or a question waits",
  }),
}

const CLAUDE_THEME = defineSetting({
  key: 'theme',
  section,
  schema: TEXT,
  readerChecks: true,
  trust: 'harmless',
  description: "Claude Code's theme, which applies until `repl.theme` is set",
})

const EDITOR_MODE = defineSetting({
  key: 'editorMode',
  section,
  schema: TEXT,
  readerChecks: true,
  trust: 'harmless',
  description: "Claude Code's editor mode, which applies until `repl.vim` is set",
})

export const STATUS_LINE = defineSetting({
  key: 'statusLine',
  section,
  schema: {anyOf: [TEXT, {type: 'object', properties: {type: TEXT, command: TEXT}}]},
  expected: '{"type": "command", "command": "…"}',
  readerChecks: true,
  description: 'A command whose first line of output joins the [status line](repl.md#the-status-line)',
})

export const REPL_SETTINGS = [...Object.values(PREFERENCES), CLAUDE_THEME, EDITOR_MODE, STATUS_LINE]

function claudeThemeOf(settings: Settings): ThemeName | undefined {
  // Claude Code's themes have names such as `light-daltonized`.
  const name = String(settings.get(CLAUDE_THEME)).replace(/-.*/, '').trim().toLowerCase()
  return THEMES.find((known) => known === name)
}

/** Claude Code's `theme` and `editorMode` apply until ours are set. */
export function preferencesOf(settings: Settings): Preferences {
  return {
    theme: settings.get(PREFERENCES.theme) ?? claudeThemeOf(settings) ?? DEFAULT_PREFERENCES.theme,
    vim: settings.get(PREFERENCES.vim) ?? settings.get(EDITOR_MODE) === 'vim',
    statusLine: settings.get(PREFERENCES.statusLine),
    notify: settings.get(PREFERENCES.notify),
  }
}
