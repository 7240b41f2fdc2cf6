import {setTimeout as sleep} from 'node:timers/promises'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'
import {until} from '../../support/world.mjs'
import {BYPASS, configFlags, everything, scripted} from './support/servers.mjs'

const form = (properties, required) => ({message: 'Book it?', requestedSchema: {type: 'object', properties, required}})
const seats = {type: 'integer', title: 'Seats', minimum: 1}

async function askedInRepl({world, model}, ask, entry = {}, options = {}) {
  model.script(call('mcp__s__act', {ask}), {text: 'Finished'})
  const terminal = await openRepl(world, [...configFlags({s: {...scripted(), ...entry}}), ...BYPASS], options)
  terminal.submit('/mcp connect s')
  await terminal.waitFor('s: connected')
  await terminal.idle()
  terminal.submit('go')
  await terminal.waitFor('The MCP server "s" asks: Book it?')
  return terminal
}

async function resultIn(terminal, model) {
  await terminal.waitFor('Finished')
  return model.resultsOf()[0].text
}

test("a person fills in a server's form, and sees it whole before it is sent", async ({world, model}) => {
  const ask = form(
    {
      seats,
      cabin: {
        type: 'string',
        oneOf: [
          {const: 'y', title: 'Economy'},
          {const: 'j', title: 'Business'},
        ],
      },
      name: {type: 'string', default: 'Guest'},
      meal: {type: 'boolean'},
    },
    ['seats', 'cabin'],
  )
  const terminal = await askedInRepl({world, model}, ask)
  for (const [keys, next] of [
    ['', 'Seats (required)'],
    ['two', 'That does not fit'],
    ['2', 'Business'],
    [KEYS.down, 'name (default: Guest)'],
    ['', 'meal (optional)'],
    ['', /Send this to "s"\?\s+Seats: 2\s+cabin: j\s+name: Guest/],
  ]) {
    terminal.type(keys + KEYS.enter)
    await terminal.waitFor(next)
  }
  terminal.type(KEYS.enter)
  expect(JSON.parse(await resultIn(terminal, model))).toEqual({
    action: 'accept',
    content: {seats: 2, cabin: 'j', name: 'Guest'},
  })
})

test('a bare Enter declines a confirmation, and the time to think is not counted', async ({world, model}) => {
  const terminal = await askedInRepl({world, model}, form({}), {timeout: 3000})
  await sleep(3500)
  terminal.type(KEYS.enter)
  expect(await resultIn(terminal, model)).toBe(
    '[The server asked "Book it?", and the user declined.]\n{"action":"decline"}',
  )
})

test("a server's page is shown, and opened once the person agrees", async ({world, model}) => {
  const BROWSER = world.write('~/browser', `#!/bin/sh\nprintf %s "$1" > ${world.path('opened')}`, {mode: 0o755})
  const url = 'http://127.0.0.1:1/pay?a=1&b=2'
  const ask = {mode: 'url', message: 'Book it?', elicitationId: 'e1', url}
  const terminal = await askedInRepl({world, model}, ask, {}, {env: {BROWSER}})
  await terminal.waitFor(url)
  expect(world.exists('opened')).toBe(false)
  terminal.type(KEYS.down + KEYS.enter)
  expect(await resultIn(terminal, model)).toBe('{"action":"accept"}')
  await until(() => world.exists('opened') && world.read('opened') === url)
})

test('an unattended run accepts no question, even in bypass mode, and says so', async ({world, model}) => {
  model.script(call('mcp__s__act', {ask: form({sure: {type: 'boolean', default: true}})}), {text: 'done'})
  const {stderr} = await world.agent('go', [...configFlags({s: scripted()}), ...BYPASS])
  expect(model.resultsOf()[0].text).toBe('[The server asked "Book it?", and nobody answered.]\n{"action":"cancel"}')
  expect(stderr).toContain('MCP server "s" asked "Book it?", and nobody answered.')
})

test.for([
  [form({seats: {...seats, default: 1}, note: {type: 'string'}}), '{"action":"accept","content":{"seats":1}}'],
  [form({seats, name: {type: 'string', default: 'Guest'}}, ['seats']), '{"action":"cancel"}'],
  [form({}), '{"action":"cancel"}'],
])('"elicitation": "defaults" accepts only a form that they complete: %#', async ([ask, sent], {world, model}) => {
  model.script(call('mcp__s__act', {ask}), {text: 'done'})
  await world.agent('go', [...configFlags({s: {...scripted(), elicitation: 'defaults'}}), ...BYPASS])
  expect(model.resultsOf()[0].text).toContain(sent)
})

test('another value of "elicitation" is refused by name', async ({world}) => {
  const run = await world.cc(['mcp', 'tools', ...configFlags({s: {...scripted(), elicitation: true}})])
  expect(run).toMatchObject({code: 2, stderr: expect.stringContaining('must be "ask" or "defaults"')})
})

test("a long call's progress is shown", async ({world, model}) => {
  model.script(call('mcp__all__trigger-long-running-operation', {duration: 1, steps: 4}), {text: 'done'})
  const {stderr} = await world.cc([
    'agent',
    '-p',
    'go',
    '--verbose',
    ...configFlags({all: await everything('stdio')}),
    ...BYPASS,
  ])
  expect(stderr).toContain('all: 25%')
})
