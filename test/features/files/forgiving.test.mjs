import {expect} from 'vitest'
import {splice} from '../../../src/features/files/splice.ts'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, failed, ok, play, shell} from '../../support/play.mjs'

const read = (file_path, more) => call('read_file', {file_path, ...more})
const write = (file_path, content) => call('write_file', {file_path, content})
const edit = (file_path, old_string, new_string) => call('edit_file', {file_path, old_string, new_string})
const spliced = (text, old_string, new_string) => String(splice(Buffer.from(text), {old_string, new_string}).after)
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

test.for([
  ['a space that the model added', 'f() {\n  1\n}', 'f() { \n  1', 'f() { \n  2', 'f() {\n  2\n}'],
  ['spaces that the file has', 'a  \r\nb\r\n', 'a\nb', 'a\nc', 'a  \r\nc\r\n'],
  ['a straight quote for a curly one', '("We’re shut")', "We're shut", "We're open", '("We’re open")'],
  ['curly quotes for straight ones', 'say("a")', 'say(“a”)', 'say(“b”)', 'say("b")'],
  ['spaces for a tab inside a line', 'a\t= 1\n', 'a   = 1', 'a   = 2', 'a\t= 2\n'],
  ['spaces for tabs, with a deeper line', '\tx()\n', '    x()', '    if y:\n        x()', '\tif y:\n\t\tx()\n'],
  ['tabs for spaces', '  a\n    b\n', '\ta\n\t\tb', '\ta\n\t\t\tc', '  a\n      c\n'],
])('an edit survives %s', ([, before, old, replacement, after]) => {
  expect(spliced(before, old, replacement)).toBe(after)
})

test('one space does not match two', () => {
  expect(() => spliced('say("a  b")', 'say("a b")', 'x')).toThrow(/not found/)
})

test('a miss shows the nearest lines, or that the change is made', async ({world, model}) => {
  world.write('a.js', `${'\n'.repeat(6)}const total = price * count\n`)
  await play(
    {world, model},
    [
      [edit('a.js', 'const total = price * amount', 'x'), failed(/nearest lines.*\n7\tconst total = price \* count/s)],
      [edit('a.js', 'price + count', 'price * count'), failed(/already there, at line 7/)],
    ],
    BYPASS,
  )
})

test('a change from elsewhere blocks a whole write, but not a unique match', async ({world, model}) => {
  world.write('a.txt', 'a\n')
  await play(
    {world, model},
    [
      [read('a.txt'), ok(/a/)],
      [shell('echo theirs >> a.txt'), ok(/No output/)],
      [edit('a.txt', 'a', 'b'), ok(/Edited/)],
      [write('a.txt', 'c\n'), failed(/changed since you read it/)],
    ],
    BYPASS,
  )
  expect(world.read('a.txt')).toBe('b\ntheirs\n')
})

test('a write that would lose text for good is refused', async ({world, model}) => {
  world.write('a.js', 'a\nb\nc\n')
  await play(
    {world, model},
    [
      [write('a.js', 'x'), failed(/not read it, and no checkpoint/)],
      [read('a.js'), ok(/c/)],
      [write('a.js', 'A\n// ... rest of the code unchanged ...\n'), failed(/placeholder/)],
      [write('a.js', 'A\n// Skip the rest of the line.\n'), ok(/Replaced/)],
    ],
    [...BYPASS, '--no-checkpoint'],
  )
})

test('a read fits a small window and gives the length', async ({world, model}) => {
  world.write('big.js', 'const line = "some thirty characters here"\n'.repeat(1500))
  const flags = ['--settings', '{"llm": {"provider": "anthropic", "contextWindow": 16384}}']
  const [{text}] = await play({world, model}, [[read('big.js'), ok(/1500 lines in all. Go on with offset/)]], flags)
  expect(text.length).toBeLessThan(13_000)
})

test('a missing path suggests the near one, unless the rules hide it', async ({world, model}) => {
  for (const file of ['src/parser.ts', 'secret/plan.md']) world.write(file, 'x')
  await play(
    {world, model},
    [
      [read('src/parser.js'), failed(/Did you mean src\/parser.ts\?/)],
      [read('scr/praser.ts'), failed(/Did you mean src\/parser.ts\?/)],
      [read('lib/parser.ts'), failed(/Did you mean src\/parser.ts\?/)],
      [read('plan.md'), failed(/find_files/)],
    ],
    ['--disallowed-tools', 'Read(secret/**)'],
  )
})

test("a notebook's plots and tracebacks reach the model", async ({world, model}) => {
  const error = {ename: 'KeyError', evalue: "'a'", traceback: ['\x1b[31m----> 2 d["a"]\x1b[0m']}
  const outputs = [{data: {'image/png': `${PNG}\n`, 'text/plain': '<Figure>'}}, error]
  world.write('n.ipynb', JSON.stringify({cells: [{cell_type: 'code', source: 'plot()', outputs}]}))
  await play({world, model}, [[read('n.ipynb'), ok(/KeyError: 'a'\n\d+\t----> 2 d\["a"\]/)]])
  expect(JSON.stringify(model.requests.at(-1))).toContain(PNG)
})

test('a PDF is read as text', async ({world, model}) => {
  const stream = 'BT /F1 12 Tf 20 100 Td (Refunds take 14 days) Tj ET'
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>',
    `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
  ].map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`)
  world.write('spec.pdf', `%PDF-1.4\n${objects.join('')}trailer\n<</Root 1 0 R>>\n%%EOF\n`)
  world.write('broken.pdf', '%PDF-1.4\nnothing')
  await play({world, model}, [
    [read('spec.pdf'), ok(/page 1 of 1\]\n2\tRefunds take 14 days$/)],
    [read('spec.pdf', {pages: 3}), failed(/from 1 to 1/)],
    [read('broken.pdf'), failed(/cannot be read as a PDF/)],
  ])
})
