import fc from 'fast-check'
import {expect} from 'vitest'
import {KeyMask} from '../../src/engine/key-mask.ts'
import {test} from '../support/fixtures.mjs'

const KEY = 'sk-made-up-0123456789abcdef'
const env = {ANTHROPIC_API_KEY: KEY}

test('a key in a reply is masked when lines are piped to the REPL', async ({world}) => {
  const run = await world.cc(['agent', ...world.fake([{text: `it is ${KEY}`}])], {input: 'go\n', env})
  expect(run.stdout).toContain('it is ****')
})

test('a key that a ! command prints is masked', async ({world}) => {
  world.write('notes.txt', `key: ${KEY}`)
  const run = await world.cc(['agent', ...world.fake([])], {input: '! cat notes.txt\n', env})
  expect(run.stdout).toContain('key: ****')
})

test('a key is masked however the stream cuts it, and no other text is lost', async () => {
  const text = `use ${KEY}, not sk-made-up-0 or sk`
  const cuts = fc.uniqueArray(fc.nat(text.length)).map((places) => [0, ...places.sort((a, b) => a - b)])
  const property = fc.asyncProperty(cuts, async (starts) => {
    let shown = ''
    const emit = (event) => {
      shown += event.text
    }
    await new KeyMask(() => [KEY]).around({emit}, async (channel) => {
      for (const [index, start] of starts.entries())
        channel.emit({type: 'text', text: text.slice(start, starts[index + 1])})
    })
    expect(shown).toBe('use ****, not sk-made-up-0 or sk')
  })
  await fc.assert(property, {seed: 1, numRuns: 100})
})
