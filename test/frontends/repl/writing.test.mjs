import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
)
const LOG = Array.from({length: 300}, (_, n) => `log line ${n}`).join('\n')
const imagesIn = (model) => model.requests.at(-1).messages[0].content.filter(({type}) => type === 'image')

async function send(terminal, model) {
  model.script({text: 'Seen.'})
  terminal.type(KEYS.enter)
  await terminal.waitFor('Seen.')
}

test.for([
  ['bracketed', (terminal) => terminal.paste(LOG)],
  ['bare', (terminal) => terminal.type(LOG.replaceAll('\n', '\r'))],
])('a long %s paste folds to one line, and is one message', async ([, paste], {world, model}) => {
  const terminal = await openRepl(world)
  paste(terminal)
  await terminal.waitFor('❯ [Pasted #1, 300 lines]')
  await send(terminal, model)
  expect(model.textOf()).toContain(LOG)
})

test('Tab opens a folded paste', async ({world}) => {
  const terminal = await openRepl(world, world.fake([]))
  terminal.paste(LOG)
  terminal.type(KEYS.tab)
  await terminal.waitFor('log line 299')
  expect(terminal.screen()).not.toContain('[Pasted')
})

test('Ctrl+G has the draft edited in $EDITOR, which gets the keys', async ({world}) => {
  const editor = world.write('~/edit', '#!/bin/sh\necho editing; read -r more; echo " $more" >> "$1"', {mode: 0o755})
  const terminal = await openRepl(world, world.fake([]), {env: {EDITOR: editor}})
  terminal.type('first', KEYS.ctrl('g'))
  await terminal.waitFor('editing')
  terminal.submit('second')
  await terminal.waitFor('❯ first second')
  expect(terminal.cursor().line).toBe('❯ first second')
})

test('Ctrl+V attaches the image on the clipboard', async ({world, model}) => {
  world.write('~/bin/wl-paste', `#!/bin/sh\ncat "${world.write('~/image', PNG)}"`, {mode: 0o755})
  const terminal = await openRepl(world, [], {env: {PATH: `${world.path('~/bin')}:${world.env.PATH}`}})
  terminal.type(KEYS.ctrl('v'))
  await terminal.waitFor('❯ [Image #1]')
  await send(terminal, model)
  expect(imagesIn(model)).toHaveLength(1)
})

test('a dragged macOS screenshot is attached without an approval', async ({world, model}) => {
  const file = world.write('~/Desktop/Screenshot 2026-03-01 at 9.41.00\u202fAM (2).png', PNG)
  const terminal = await openRepl(world)
  terminal.paste(`${file.replace(/[ ()]/g, '\\$&')} `)
  await send(terminal, model)
  expect(imagesIn(model)).toHaveLength(1)
  expect(terminal.text()).toContain('Attached')
})

test('a deny rule holds for a dragged file', async ({world, model}) => {
  world.write('~/.claude/settings.json', {permissions: {deny: ['Read(~/private/**)']}})
  const terminal = await openRepl(world)
  terminal.paste(world.write('~/private/notes.txt', 'PRIVATE WORDS'))
  await send(terminal, model)
  expect(JSON.stringify(model.requests)).not.toContain('PRIVATE WORDS')
  expect(terminal.text()).toMatch(/was\s+not\s+attached/)
})

test.for([
  ['explain @a.js#L2-3.', 'Attached a.js (lines 2-3)'],
  ['请看@a.js里的函数', 'Attached a.js\n'],
  ['这张图shot.png有问题', 'Attached shot.png'],
  ['explain @src/gone.js', '@src/gone.js was not attached'],
])('%s says: %s', async ([prompt, said], {world}) => {
  world.write('a.js', 'one\ntwo\nthree\nfour\n')
  world.write('shot.png', PNG)
  expect((await world.cc(['agent', ...world.fake([{text: 'ok'}])], {input: `${prompt}\n`})).stdout).toContain(said)
})

test('a line range attaches those lines only', async ({world, model}) => {
  world.write('a.js', 'FIRST\nSECOND\nTHIRD\n')
  model.script({text: 'ok'})
  await world.agent('explain @a.js#L2')
  expect(JSON.stringify(model.requests[0].messages).match(/FIRST|SECOND|THIRD/g)).toEqual(['SECOND'])
})

test("completion shows a macro's argument-hint", async ({world}) => {
  world.write('~/.claude/commands/fix-issue.md', '---\ndescription: Fix one\nargument-hint: <number>\n---\nFix $1')
  const terminal = await openRepl(world, world.fake([]))
  terminal.type('/fix')
  await terminal.waitFor('<number> Fix one')
  terminal.type(KEYS.tab)
  await terminal.waitFor('/fix-issue <number>')
  expect(terminal.cursor().line).toBe('❯ /fix-issue')
})
