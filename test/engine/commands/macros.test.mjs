import fs from 'node:fs'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {jsonLines} from '../../support/world.mjs'
import {converse} from './support.mjs'

const CASES = jsonLines(fs.readFileSync(new URL('commands.jsonl', import.meta.url), 'utf8'))
const promptOf = ({messages}) => messages.at(-1).content.at(-1).text

test('macros load as people write them, and a broken one hides none', async ({world, model}) => {
  for (const {path, content} of CASES) world.write(path, content)
  world.write('.claude/commands/broken.md', '---\ndescription: never closed\n')
  model.otherwise = {text: 'ok'}
  const lines = CASES.map(({type}) => type)
  await converse(world, lines)
  const {json, stderr} = await world.cc(['slash', 'list', '--json'])
  expect(stderr).toContain('broken.md was skipped')
  for (const [index, {kind, path, description, promptHas, promptLacks}] of CASES.entries()) {
    const prompt = promptOf(model.requests[index])
    for (const text of promptHas) expect(prompt, kind).toContain(text)
    for (const text of promptLacks) expect(prompt, kind).not.toContain(text)
    if (description) expect(json.find(({file}) => file === world.path(path)).description, kind).toBe(description)
  }
})

test('arguments stay text, in the prompt and in shell lines', async ({world, model}) => {
  world.write('notes.txt', 'attached words')
  world.write('other.txt', 'private words')
  world.write('.claude/commands/zero.md', '$0 then $1')
  world.write('.claude/commands/say.md', '@notes.txt A: !`echo $1` B: !`echo "$1"` C: !`echo \'$1\'` D: $1')
  model.otherwise = {text: 'ok'}
  const argument = "$(touch made); it's $2 @other.txt !`touch made`"
  await converse(world, ['/zero a "b c"', `/say "${argument}"`])
  expect(promptOf(model.requests[0])).toBe('a then b c')
  expect(promptOf(model.requests[1])).toBe(`@notes.txt A: ${argument} B: ${argument} C: ${argument} D: ${argument}`)
  expect(model.textOf()).toContain('attached words')
  expect(model.textOf()).not.toContain('private words')
  expect(world.exists('made')).toBe(false)
})

test('a shell line passes the gate, which allowed-tools opens only once trusted', async ({world, model}) => {
  world.write('.claude/commands/mk.md', '---\nallowed-tools: Bash(mkdir:*)\nmodel: haiku\n---\nGo !`mkdir made`')
  const refused = await world.agent('/mk')
  expect([refused.code, world.exists('made'), model.requests.length]).toEqual([1, false, 0])
  expect(refused.json.result).toContain('was refused')
  model.script({text: 'ok'})
  expect((await world.agent('/mk', ['--trust'])).code).toBe(0)
  expect(world.exists('made')).toBe(true)
  expect(model.requests[0].model).toContain('haiku')
})
