import {expect, test} from 'vitest'
import {clipMiddle} from '../../../src/core/text.ts'
import {BoundedOutput} from '../../../src/features/shell/output.ts'

const LINE = 'one whole line of a long log\n'

function shown(text, limit) {
  const output = new BoundedOutput(() => '/dev/null', limit)
  output.push(Buffer.from(text))
  return output.take()
}

test.for([shown, clipMiddle])('%o keeps all of a text that is just over the limit', (cut) => {
  const text = LINE.repeat(417)
  expect(cut(text, 12_000)).toBe(text)
})

test.for([shown, clipMiddle])('%o cuts at line ends, and says how much is missing', (cut) => {
  const text = LINE.repeat(450)
  const [head, count, tail] = cut(text, 12_000).split(/\[…\D+([\d,]+).*\n/)
  expect((head + tail).replaceAll(LINE, '')).toBe('')
  expect(Number(count.replace(',', ''))).toBe(text.length - head.length - tail.length)
})

test.for([shown, clipMiddle])('%o keeps both ends of one long line', (cut) => {
  expect(cut(`a\n${'x'.repeat(20_000)}\nb`, 12_000)).toMatch(/^a\nx{3998}\n\[.*\]\nx{7998}\nb$/)
})
