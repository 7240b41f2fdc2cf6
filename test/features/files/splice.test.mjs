import fc from 'fast-check'
import {expect, test} from 'vitest'
import {MAX_REPLACEMENTS, splice} from '../../../src/features/files/splice.ts'
import {BoundedOutput} from '../../../src/features/shell/output.ts'

const edited = (text, old_string, new_string, replace_all) =>
  splice(Buffer.from(text), {old_string, new_string, replace_all}).after.toString()

test.each([
  ['dollar signs', 'a = 1', '1', "$& $1 $$ $'", "a = $& $1 $$ $'"],
  ['full-width punctuation', '你好，世界！“a”', '世界', '（朋友）', '你好，（朋友）！“a”'],
  ['CRLF', 'a\r\nb\r\nc', 'a\nb', 'a\nx\nb', 'a\r\nx\r\nb\r\nc'],
  ['a line added in CRLF', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['a match that starts at a line end', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['mixed line ends', 'a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'new\na\nB\nc\nd', 'new\r\na\r\nB\nc\r\nd\n'],
  ['CRLF typed for an LF file', 'a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
  ['line ends changed on purpose', 'a\r\nb\r\n', 'a\r\n', 'a\n', 'a\nb\r\n'],
  [
    'spaces typed for tabs',
    '\tif {\r\n\t\tx\r\n',
    '  if {\n    x\n',
    '  if {\n    y\n  }\n',
    '\tif {\r\n\t\ty\r\n\t}\r\n',
  ],
  ['too little indentation', '    a\n    b', 'a\nb\n', 'a\nif:\n  b\n', '    a\n    if:\n      b'],
  ['a BOM before the first line', '\uFEFF  a\n  b\n', 'a\nb', 'c', '\uFEFF  c\n'],
])('an edit keeps %s', (_, text, old, replacement, expected) => {
  expect(edited(text, old, replacement)).toBe(expected)
})

test.each([
  ['x\ny\nx\n', 'x', /occurs 2 times \(lines 1, 3\).*replace_all/],
  ['aaa', 'aa', /occurs 2 times/],
  ['hello', 'hallo', /not found. Read the file again/],
  ['a\n', '1\ta', /Leave out the line numbers/],
  ['if:\n  a\nb\n', 'if:\n  a\n  b', /not found/],
])('an edit of %j at %j is refused', (text, old, message) => {
  expect(() => edited(text, old, 'z')).toThrow(message)
})

test('replace_all replaces each place once, up to its limit', () => {
  expect(edited('a\r\nb a\nb aaa', 'aa', 'aab', true)).toBe('a\r\nb a\nb aaba')
  expect(edited('a\r\nb a\r\nb', 'a\nb', 'b\na', true)).toBe('b\r\na b\r\na')
  expect(() => edited('x'.repeat(MAX_REPLACEMENTS + 1), 'x', 'y', true)).toThrow(/limit for one edit/)
})

const ENCODINGS = [
  {bom: [], encode: (text) => Buffer.from(text), unit: 1},
  {bom: [0xef, 0xbb, 0xbf], encode: (text) => Buffer.from(text), unit: 1},
  {bom: [0xff, 0xfe], encode: (text) => Buffer.from(text, 'utf16le'), unit: 2},
  {bom: [0xfe, 0xff], encode: (text) => Buffer.from(text, 'utf16le').swap16(), unit: 2},
]
const word = fc.string({unit: fc.constantFrom(...'ab $&1\t\\é，中😀'), maxLength: 8})
const line = fc.record({text: word, end: fc.constantFrom('\n', '\r\n'), change: fc.option(word, {freq: 2})})

test('property: an edit changes only the bytes asked for, in any encoding and among any other bytes', () => {
  const noise = fc.uint8Array({maxLength: 40})
  const property = fc.property(
    fc.constantFrom(...ENCODINGS),
    noise,
    fc.array(line, {maxLength: 6}),
    noise,
    ({bom, encode, unit}, lead, lines, trail) => {
      const oldLine = ({text}, i) => `${i}:${text}`
      const newLine = ({text, change}, i) => `${i}:${change ?? text}`
      const block = (show, end) => `<start>${lines.map((one, i) => show(one, i) + (end ?? one.end)).join('')}<stop>`
      const front = Buffer.concat([Buffer.from(bom), encode('#'), lead.subarray(lead.length % unit)])
      const file = (show) => Buffer.concat([front, encode(block(show)), trail])
      const edit = {old_string: block(oldLine, '\n'), new_string: block(newLine, '\n')}
      expect(splice(file(oldLine), edit).after.toString('hex')).toBe(file(newLine).toString('hex'))
    },
  )
  fc.assert(property, {seed: 2, numRuns: 1000})
})

test('property: output keeps its head and tail and splits no character, however it is chunked and read', () => {
  const property = fc.property(
    fc.string({unit: fc.constantFrom(...'aé中😀'), minLength: 1, maxLength: 5}),
    fc.integer({min: 1, max: 15_000}),
    fc.integer({min: 500, max: 70_000}),
    fc.boolean(),
    (unit, times, size, polled) => {
      const whole = `<${unit.repeat(times)}>`
      const bytes = Buffer.from(whole)
      const output = new BoundedOutput(() => '/dev/null')
      let text = ''
      for (let at = 0; at < bytes.length; at += size) {
        output.push(bytes.subarray(at, at + size))
        if (polled) text += output.take(true)
      }
      const parts = (text + output.take()).split(/\n\[….*…\]\n/)
      expect(parts.join('')).not.toContain('\uFFFD')
      expect(parts.length === 1 ? parts[0] === whole : whole.startsWith(parts[0]) && whole.endsWith(parts.at(-1))).toBe(
        true,
      )
    },
  )
  fc.assert(property, {seed: 2, numRuns: 150})
})
