import {expect} from 'vitest'
import {plainText} from '../../../src/features/shell/plain-text.ts'
import {test} from '../../support/fixtures.mjs'
import {BYPASS, failed, ok, play, shell} from '../../support/play.mjs'

test.for([
  ['colours', '\x1b[31mred\x1b[0m', 'red'],
  ['redraws', '10%\r50%\r100%\r\ndone\r\n', '100%\ndone\n'],
  ['a spinner', 'wait |\b/\b-\bok', 'wait ok'],
  ['a window title', '\x1b]0;my title\x07text', 'text'],
  ['the NULs between names', 'a.txt\0b.txt\0', 'a.txt\nb.txt\n'],
])('output loses %s', ([, output, plain]) => {
  expect(plainText(output)).toBe(plain)
})

test('binary output is left out, and the text around it stays', () => {
  expect(plainText(`before\n${'\0\x01\uFFFDa'.repeat(500)}\nafter`)).toMatch(/^before\n\[Binary output.*\]\nafter$/)
})

test('a command that is not found mentions the start-up files', async ({world, model}) => {
  await play({world, model}, [[shell('pickver'), failed(/not found.*\.bashrc/s)]], BYPASS)
})

test('commands go on after the working directory is renamed', async ({world, model}) => {
  await play(
    {world, model},
    [
      [shell('mv "$PWD" ../renamed'), ok(/It is now .*\/renamed/)],
      [shell('pwd'), ok(/^\S+\/renamed\n/)],
    ],
    BYPASS,
  )
})

test('a search program that is not found points to the search tool', async ({world, model}) => {
  await play({world, model}, [[shell('PATH=/nowhere rg x'), failed(/In place of rg, use the search_files/)]], BYPASS)
})
