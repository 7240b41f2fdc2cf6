import {shellQuote} from '../../../src/core/text.ts'

/** A command that prints a JSON reply. */
export const reply = (json) => `printf %s ${shellQuote(JSON.stringify(json))}`
export const specific = (fields) => reply({hookSpecificOutput: fields})

/** One matcher group; each hook is a command or a whole entry. */
export const group = (matcher, ...hooks) => ({
  matcher,
  hooks: hooks.map((hook) => ({type: 'command', ...(typeof hook === 'string' ? {command: hook} : hook)})),
})

/** Sets the user's own hooks, which need no trust. An event's value is a list of groups, or one command. */
export function setHooks(world, events, rest = {}) {
  const groupsOf = (value) => (Array.isArray(value) ? value : [group('', value)])
  const hooks = Object.fromEntries(Object.entries(events).map(([event, value]) => [event, groupsOf(value)]))
  world.write('~/.claude/settings.json', {hooks, ...rest})
}
