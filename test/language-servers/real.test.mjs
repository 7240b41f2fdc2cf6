// Needs pyright-langserver and clangd on PATH.
import {expect} from 'vitest'
import {edit, play, useServers} from '../plugins/lsp/support.mjs'
import {call, test} from '../support/fixtures.mjs'

function project(world, files) {
  world.env.PATH += `:${process.env.PATH}`
  useServers(world, {enabled: true, timeout: 60}, {allow: ['lsp_definition', 'lsp_references', 'Bash']})
  for (const [name, text] of Object.entries(files)) world.write(name, text)
  world.initGit()
}

const PYTHON = {
  'cart.py': '# total of a cart\ndef total(prices: list[int]) -> int:\n    return sum(prices)\n\nold: int = "wrong"\n',
  'shop.py': 'from cart import total\n\nprint("é😀", total([1]))\n',
}
const C = {
  'cart.h': 'int total(int a);\n',
  'cart.c':
    '#include "cart.h"\nint total(int a) { return a; }\nint old(void) { return gone; }\nint main(void) { return total(1); }\n',
}

test('pyright reports the syntax that an edit broke, and nothing once it is mended', async ({world}) => {
  project(world, PYTHON)
  const {results} = await play(world, [...edit('shop.py', '[1]))', '[1])'), ...edit('shop.py', '[1])', '[1]))')])
  expect(results[0]).toMatch(/shop\.py:3:\d+: .*not closed/)
  expect(results[1]).not.toContain('introduced')
})

test("pyright reports a new type error without the file's old one", async ({world}) => {
  project(world, PYTHON)
  const {results} = await play(world, edit('cart.py', 'return sum(prices)', 'pass\n    return prices'))
  expect(results[0].match(/^cart\.py:\d+/gm)).toEqual(['cart.py:4'])
})

test('pyright reports the caller that an edit broke, in a file that the run has used', async ({world}) => {
  project(world, PYTHON)
  const {results} = await play(world, [
    ...edit('shop.py', '[1]', '[2]'),
    ...edit('cart.py', 'int])', 'int], tax: int)'),
  ])
  expect(results[1]).toMatch(/shop\.py:3:\d+: .*tax/)
})

test('pyright finds a module that a command made after it had started', async ({world}) => {
  project(world, PYTHON)
  const calls = [
    ...edit('shop.py', 'from cart', 'import tax\nfrom cart'),
    call('run_shell', {command: 'echo "RATE = 2" > tax.py'}),
    ...edit('shop.py', '[1]', '[tax.RATE, tax.NONE]'),
  ]
  const {results} = await play(world, calls)
  expect(results[0]).toContain('"tax" could not be resolved')
  expect(results[2]).toMatch(/introduced:\n.*NONE.*$/)
})

test('pyright finds a definition and the references in other files', async ({world}) => {
  project(world, PYTHON)
  const {results} = await play(world, [
    call('lsp_references', {file: 'cart.py', symbol: 'total'}),
    call('lsp_definition', {file: 'shop.py', symbol: 'total', line: 3}),
  ])
  expect(results[0].match(/^\w+\.py:\d+/gm).sort()).toEqual(['cart.py:2', 'shop.py:1', 'shop.py:3'])
  expect(results[1]).toBe('cart.py:2:5: def total(prices: list[int]) -> int:')
})

test("clangd reports the syntax that an edit broke, without the file's old error", async ({world}) => {
  project(world, C)
  const {results} = await play(world, [
    ...edit('cart.c', 'return a;', 'return a'),
    ...edit('cart.c', 'return a ', 'return a; '),
  ])
  expect(results[0]).toMatch(/introduced:\ncart\.c:2:\d+: Expected ';'.*$/)
  expect(results[1]).not.toContain('introduced')
})

test('clangd checks a new file', async ({world}) => {
  project(world, C)
  const {results} = await play(world, [call('write_file', {file_path: 'new file.c', content: 'int x = y;\n'})])
  expect(results[0]).toContain('new file.c:1:9: Use of undeclared identifier')
})

test('clangd finds a definition and its references', async ({world}) => {
  project(world, C)
  const symbol = {file: 'cart.c', symbol: 'total', line: 4}
  const {results} = await play(world, [call('lsp_definition', symbol), call('lsp_references', symbol)])
  expect(results[0]).toContain('cart.c:2:5: int total')
  expect(results[1]).toContain('cart.c:4:25:')
})
