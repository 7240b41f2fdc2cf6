import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'

const SENTENCE = 'The total was wrong because every line was rounded before the sum was taken.'
const wordsIn = (text) => text.slice(text.indexOf('❯ go')).match(/[a-z]+\d+/g)

test('a reply in the window is wrapped anew, both ways', async ({world}) => {
  const terminal = await openRepl(world, world.fake([{text: `${SENTENCE}\n\n- ${SENTENCE}`}]), {columns: 120})
  terminal.submit('why')
  await terminal.waitFor(`- ${SENTENCE}`)
  await terminal.idle()
  const turn = () => terminal.text().slice(terminal.text().indexOf('❯ why'))
  const wide = turn()
  terminal.resize(60, 24)
  await terminal.waitFor('● The total was wrong because every line was rounded before\n  the sum was taken.\n')
  expect(terminal.text()).toContain('  - The total was wrong because every line was rounded\n    before the sum')
  terminal.resize(120, 24)
  await terminal.waitFor(() => turn() === wide)
})

test('no word is lost or repeated where the window meets the scrollback', async ({world}) => {
  const paragraph = (n) => Array.from({length: 20}, (_, word) => `${'abcdefg'[word % 7]}${1000 + n * 20 + word}`)
  const paragraphs = Array.from({length: 30}, (_, n) => paragraph(n))
  const text = `${paragraphs.map((words) => words.join(' ')).join('\n\n')}\n\n${SENTENCE}`
  const terminal = await openRepl(world, world.fake([{text}]), {columns: 120})
  terminal.submit('go')
  await terminal.waitFor(SENTENCE)
  await terminal.idle()
  terminal.resize(60, 24)
  await terminal.waitFor('rounded before\n  the sum')
  terminal.resize(120, 24)
  await terminal.waitFor(SENTENCE)
  expect(wordsIn(terminal.text())).toEqual(paragraphs.flat())
})

test('an open approval is drawn once after a resize, and can be answered', async ({world}) => {
  const script = world.fake([call('write_file', {file_path: 'a.txt', content: SENTENCE}), {text: 'Done.'}])
  const terminal = await openRepl(world, script, {columns: 120})
  terminal.submit('go')
  await terminal.waitFor('Allow this?')
  terminal.resize(36, 30)
  await terminal.waitFor('  1 + The total was wrong because\n')
  terminal.type(KEYS.down)
  await terminal.waitFor('› 2. Yes, and accept edits for\n    this session')
  expect(terminal.text().match(/Allow this|Yes, once/g)).toHaveLength(2)
  terminal.type(KEYS.enter)
  await terminal.waitFor('Done.')
  expect(terminal.text()).not.toContain('Allow this')
})

test('the start of a question that is taller than the window is in the scrollback', async ({world}) => {
  const question = Array.from({length: 30}, (_, n) => `point${n}`).join('\n')
  const terminal = await openRepl(
    world,
    world.fake([call('ask_user_question', {question, options: ['Left', 'Right']})]),
  )
  terminal.submit('go')
  await terminal.waitFor('2. Right')
  expect(wordsIn(terminal.text())).toEqual(question.split('\n'))
})
