import fc from 'fast-check'
import {expect, test} from 'vitest'
import {KeyDecoder} from '../../../src/frontends/repl/terminal/keys.ts'
import {widthOf} from '../../../src/frontends/repl/terminal/width.ts'
import {Highlighter} from '../../../src/frontends/repl/view/highlighter.ts'
import {blocksOf, Markdown} from '../../../src/frontends/repl/view/markdown.ts'
import {MarkdownStream} from '../../../src/frontends/repl/view/markdown-stream.ts'
import {themeNamed} from '../../../src/frontends/repl/view/theme.ts'

const look = {theme: themeNamed('plain'), width: 39}
const SEEDED = {seed: 4, numRuns: 80}
const BLOCKS = [
  'Some **bold** words, `code` and a [link](https://example.test), long enough to wrap.',
  '## Heading',
  '中文的句子没有空格，所以它应该可以在任何一个字的后面换行。🎉',
  '- one\n- two\n  - inner\n\n- three\n- [x] four\n- five\n- six',
  '1. first\n\n   ```js\n   a\n\n   b\n   ```\n2. second',
  '```js\n1\n\n2\n3\n4\n5\n# not a heading\n```',
  '| a | b |\n|---|--:|\n| some words that need room to fit | 12 |\n| x | 3 |',
  '> quoted\n> twice',
  '---',
]

function streamed(text, size) {
  const rows = []
  const stream = new MarkdownStream(look, new Highlighter(), (finished) => rows.push(...finished))
  for (let start = 0; start < text.length; start += size) stream.push(text.slice(start, start + size))
  stream.end()
  return rows
}

test('a reply looks the same however it is cut up, and fits the width', () => {
  const markdown = new Markdown(look.theme, new Highlighter())
  const blocks = fc.array(fc.constantFrom(...BLOCKS), {minLength: 1, maxLength: 6})
  fc.assert(
    fc.property(blocks, fc.integer({min: 1, max: 60}), fc.constantFrom('\n', '\r\n'), (chosen, size, lineEnd) => {
      const text = chosen.join('\n\n')
      const whole = blocksOf(text).flatMap((block) => ['', ...markdown.rows(block, look.width - 2)])
      const rows = streamed(text.replaceAll('\n', lineEnd), size)
      expect(rows).toEqual(whole.slice(1))
      expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(look.width - 2)
    }),
    SEEDED,
  )
})

test('very long or deep blocks lose nothing', () => {
  const lines = Array.from({length: 3000}, (_, line) => `# line ${line}`)
  expect(streamed(`\`\`\`sh\n${lines.join('\n')}\n\`\`\`\n\n**end**`, 700)).toEqual([
    ...lines.map((line) => `  ${line}`),
    '',
    'end',
  ])
  expect(streamed('word '.repeat(8000), 5000).join('').replaceAll(' ', '')).toBe('word'.repeat(8000))
  expect(streamed(`${'>'.repeat(7000)} deep`, 9000).join('')).toContain('deep')
})

test('keys are the same wherever the input is cut', () => {
  const input = '\x1b[A\x1b[13;2u\x1b[27;2;13~\x1b\r\x1b[200~a\rb\x1b[201~\x1b[1;5D\x03'
  for (let cut = 0; cut < input.length; cut++) {
    const keys = []
    const decoder = new KeyDecoder(({name, text}) => keys.push(text || name))
    for (const chunk of [input.slice(0, cut), input.slice(cut)]) decoder.push(chunk)
    expect(keys).toEqual(['up', 'shift+enter', 'shift+enter', 'alt+enter', 'a\nb', 'ctrl+left', 'ctrl+c'])
  }
})
