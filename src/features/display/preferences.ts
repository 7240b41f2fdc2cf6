import type {Project} from '../../config/project.js'
import {PREFERENCES, type Preferences, preferencesOf, THEMES, type ThemeName} from '../../config/repl-preferences.js'
import {CcError} from '../../core/errors.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {choose} from '../../engine/commands/index.js'

const THEME_NOTES: Record<ThemeName, string> = {
  auto: "The terminal's own colours",
  dark: 'For a dark background',
  light: 'For a light background',
  mono: 'No colour',
}

async function save<Name extends keyof Preferences>(
  project: Project,
  name: Name,
  value: Preferences[Name],
): Promise<void> {
  await project.edit('config', () => [{path: PREFERENCES[name].key.split('.'), value}])
  const found = project.settings.find<unknown>(PREFERENCES[name])
  if (found && found.value !== value)
    throw new CcError(`Saved, but "repl.${name}" in ${found.layer.file} overrides it. Change it there.`)
}

/** With no argument, it goes to the other state. */
async function toggle(command: string, name: 'vim' | 'statusLine', {words, conversation}: SlashCall): Promise<boolean> {
  const {project} = conversation
  const on =
    words.length === 0 ? !preferencesOf(project.settings)[name] : choose(command, words, ['on', 'off']) === 'on'
  await save(project, name, on)
  return on
}

export async function theme({words, conversation: {project}, channel}: SlashCall): Promise<SlashOutcome> {
  let named = words
  if (named.length === 0) {
    const current = preferencesOf(project.settings).theme
    const choices = THEMES.map((label) => ({label, description: THEME_NOTES[label]}))
    named = (await channel.approver?.ask({text: `Which theme? It is ${current} now.`, choices}, channel.signal)) ?? []
    if (named.length === 0) return {text: `Theme: ${current}\nThe themes are ${THEMES.join(', ')}.`}
  }
  const name = choose('theme', named, THEMES)
  await save(project, 'theme', name)
  return {text: `Theme: ${name}${project.host.env.NO_COLOR ? '. NO_COLOR is set, so no colour is shown.' : ''}`}
}

export async function vim(call: SlashCall): Promise<SlashOutcome> {
  return {text: (await toggle('vim', 'vim', call)) ? 'Vim mode: on. Esc leaves insert mode.' : 'Vim mode: off'}
}

export async function statusLine(call: SlashCall): Promise<SlashOutcome> {
  return {text: `Status line: ${(await toggle('statusline', 'statusLine', call)) ? 'on' : 'off'}`}
}
