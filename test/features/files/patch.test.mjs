import fs from 'node:fs'
import fc from 'fast-check'
import {expect} from 'vitest'
import {CcError} from '../../../src/core/errors.ts'
import {applyHunks} from '../../../src/features/files/patch/hunks.ts'
import {parsePatch} from '../../../src/features/files/patch/parse.ts'
import {finishedToolRows} from '../../../src/frontends/repl/view/tool-rows.ts'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, failed, ok, play, shell} from '../../support/play.mjs'

const wrapped = (...parts) => ['*** Begin Patch', ...parts, '*** End Patch'].join('\n')
const patch = (...parts) => call('apply_patch', {input: wrapped(...parts)})
const update = (file, from, to) => `*** Update File: ${file}\n@@\n-${from}\n+${to}`
const patched = (text, hunks) =>
  String(applyHunks(Buffer.from(text), parsePatch(wrapped('*** Update File: a', hunks))[0].hunks))
const RUNS = {seed: 14, numRuns: Number(process.env.FUZZ_RUNS ?? 300)}

test.for([
  ['keeps a BOM, CRLF and a missing last line end', '\uFEFFa\r\nb', '@@\n a\n-b\n+c\n+d', '\uFEFFa\r\nc\r\nd'],
  ['follows an anchor', 'def f():\n  x\ndef g():\n  x\n', '@@ def g\n-  x\n+  y', 'def f():\n  x\ndef g():\n  y\n'],
  ['follows the end of the file', 'x\nx\n', '@@\n-x\n+y\n*** End of File', 'x\ny\n'],
  ['takes a blank line for context', 'a\n\nb\n', ' a\n\n-b\n+c', 'a\n\nc\n'],
  ['leaves context as the file spells it', 'it’s  \nb\n', " it's\n-b\n+c", 'it’s  \nc\n'],
  ['writes tabs where the file has them', '\ta\n', '-    a\n+    if b:\n+        a', '\tif b:\n\t\ta\n'],
  ['appends lines that have no context', 'a\n', '@@\n+b', 'a\nb\n'],
  ['takes hunks out of order', 'a\nb\n', '@@\n-b\n+B\n@@\n-a\n+A', 'A\nB\n'],
  ['takes like hunks in turn', 'x\nx\n', '@@\n-x\n+1\n@@\n-x\n+2', '1\n2\n'],
  ['passes over line numbers', 'a\nb\n', '@@ -7,1 +7,1 @@\n-b\n+c', 'a\nc\n'],
])('a patch %s', ([, before, hunks, after]) => {
  expect(patched(before, hunks)).toBe(after)
})

test('a hunk that fits twice is refused', () => {
  expect(() => patched('x\ny\nx\n', '-x\n+z')).toThrow(/2 places \(lines 1, 3\)/)
})

test('a patch that was cut short is refused', () => {
  expect(() => parsePatch('*** Begin Patch\n*** Add File: a\n+half')).toThrow(/End Patch/)
})

test('property: a patch made from two texts turns the one into the other', () => {
  const text = fc.constantFrom('', ' ', '\ta', '@@', '+', '-', '*** End Patch', '’', '二', '$&')
  const lines = fc.array(fc.tuple(fc.constantFrom(' ', '-', '+'), text), {maxLength: 12})
  const holds = (middle, end) => {
    const all = [[' ', 'top'], ['-', 'old'], ...middle]
    const side = (without) => all.flatMap(([mark, line]) => (mark === without ? [] : [line + end])).join('')
    expect(patched(side('+'), all.map((line) => line.join('')).join('\n'))).toBe(side('-'))
  }
  fc.assert(fc.property(lines, fc.constantFrom('\n', '\r\n'), holds), RUNS)
})

test('property: any jumble of patch lines is applied or refused with a message', () => {
  const pieces = ['*** Update File: a', '*** Move to: b', '*** Add File: c', '*** End of File', '*** End Patch', '@@']
  const line = fc.oneof(fc.constantFrom(...pieces, '@@ a', '', ' a', '-a', '-b', '+c', ' '), fc.string({maxLength: 4}))
  const holds = (lines) => {
    try {
      expect(patched('a\nb\r\n\na', lines.join('\n'))).not.toContain('undefined')
    } catch (error) {
      expect(error).toBeInstanceOf(CcError)
    }
  }
  fc.assert(fc.property(fc.array(line, {maxLength: 8}), holds), RUNS)
})

test('one patch adds, edits, moves and deletes', async ({world, model}) => {
  world.write('a.txt', 'a\n')
  world.write('run.sh', 'old\n', {mode: 0o750})
  world.write('gone.txt', 'x\n')
  const move = '*** Update File: run.sh\n*** Move to: bin/run.sh\n@@\n-old\n+new'
  const all = patch('*** Add File: d/new.txt\n+n', update('a.txt', 'a', 'b'), move, '*** Delete File: gone.txt')
  const heredoc = shell(`apply_patch <<'EOF'\n${wrapped(update('a.txt', 'b', 'c'))}\nEOF`)
  await play(
    {world, model},
    [
      [all, ok(/^Created d\/new.txt.\nEdited a.txt.\nMoved run.sh to bin\/run.sh.\nDeleted gone.txt.$/)],
      [heredoc, ok(/^Edited a.txt.$/)],
    ],
    BYPASS,
  )
  expect(world.read('a.txt')).toBe('c\n')
  expect(world.read('bin/run.sh')).toBe('new\n')
  expect(fs.statSync(world.path('bin/run.sh')).mode & 0o777).toBe(0o750)
  expect(fs.existsSync(world.path('run.sh'))).toBe(false)
  expect(fs.existsSync(world.path('gone.txt'))).toBe(false)
})

test('a patch that misses, is denied or cannot be written changes no file', async ({world, model}) => {
  world.write('a.txt', 'a\n')
  world.write('b.txt', 'const total = 1\n')
  world.write('private.txt', 'p\n')
  const first = update('a.txt', 'a', 'changed')
  await play(
    {world, model},
    [
      [patch(first, update('b.txt', 'const total = 2', 'x')), failed(/no file was changed.*1\tconst total = 1/s)],
      [patch(first, '*** Add File: locked/x\n+x'), failed(/Permission denied/)],
      [patch(first, '*** Update File: private.txt\n*** Move to: open.txt'), failed(/denied|permission rules/)],
      [patch(first, '*** Add File: d/x\n+x', '*** Add File: b.txt/x\n+x'), failed(/Nothing was changed/)],
    ],
    [...BYPASS, '--disallowed-tools', 'Write(locked/**),Read(private.txt)'],
  )
  expect(world.read('a.txt')).toBe('a\n')
  expect(fs.existsSync(world.path('d'))).toBe(false)
})

test('hooks see each file of a patch as an Edit or a Write', async ({world, model}) => {
  world.write('a.txt', 'a\n')
  const guard = {type: 'command', command: `! grep -q '"tool_name":"Write".*guarded' || exit 2`}
  const settings = {hooks: {PreToolUse: [{matcher: 'Edit|Write', hooks: [guard]}]}}
  await play(
    {world, model},
    [[patch(update('a.txt', 'a', 'b'), '*** Add File: guarded.txt\n+x'), failed(/hook blocked/)]],
    [...BYPASS, '--settings', JSON.stringify(settings)],
  )
  expect(world.read('a.txt')).toBe('a\n')
})

test.for([
  ['gpt-5', 'apply_patch', 'edit_file'],
  ['claude-sonnet-4-5', 'edit_file', 'apply_patch'],
])('%s is offered %s and not %s', async ([name, offered, left], {world, model}) => {
  await play({world, model}, [], [...BYPASS, '--model', name])
  const tools = model.requests[0].tools.map((tool) => tool.name)
  expect(tools).toContain(offered)
  expect(tools).not.toContain(left)
})

test('a patch of several files draws a diff for each', () => {
  const changes = ['a', 'b'].map((name) => ({path: `/p/${name}.txt`, before: 'old\n', after: `new ${name}\n`}))
  const event = {call: {name: 'apply_patch'}, subject: 'a.txt, b.txt', output: {text: 'Edited.', changes}}
  const look = {width: 80, theme: new Proxy({}, {get: () => String})}
  expect(finishedToolRows(event, look, '/p', {diff: true}).join('\n')).toMatch(/\n +a\.txt.*new a.*\n +b\.txt.*new b/s)
})
