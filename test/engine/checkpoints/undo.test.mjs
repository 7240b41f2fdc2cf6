import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {KEYS, openRepl} from '../../support/terminal.mjs'
import {converse, textsOf} from '../commands/support.mjs'

const BYPASS = ['--permission-mode', 'bypassPermissions']
const write = (file_path, content = 'agent') => call('write_file', {file_path, content})
const turns = (...calls) => calls.flatMap((one) => [one, {text: 'done'}])

test('/undo goes back turn by turn, past a turn whose files have all changed since', async ({world, model}) => {
  world.write('a', 'old')
  world.initGit()
  const userEdits = () => world.write('b', 'mine\n') && {text: 'done'}
  model.script(...turns(call('run_shell', {command: 'mkdir d && mv a d/a'})), write('b'), userEdits, {text: 'seen'})
  const lines = ['move', 'write', '/undo', '/undo', '/undo', 'next']
  const [skipped, moved, none] = textsOf(await converse(world, lines, BYPASS)).slice(2)
  expect(skipped).toMatch(/"write"\nNo file was reverted.\nSkipped.*\n {2}b$/)
  expect(moved).toMatch(/"move".*bring back {2}a\n.*remove +d\/a\n/s)
  expect(none).toContain('Nothing to undo')
  expect([world.read('a'), world.read('b'), world.exists('d')]).toEqual(['old', 'mine\n', false])
  expect(model.textOf()).toMatch(/undid your changes.*\n {2}a\n {2}d\/a/)
})

test('/undo knows which turns a restore has taken back or brought back', async ({world}) => {
  world.initGit()
  const restore = (id) => `/checkpoint restore ${id} --force`
  const lines = ['one', 'two', '/undo', restore(3), '/undo', restore(3), restore(2), '/undo', '/undo']
  const results = textsOf(await converse(world, lines, world.fake(turns(write('a'), write('b')))))
  expect(results.flatMap((text) => /^Undoing "(\w+)"\nReverted/.exec(text)?.[1] ?? [])).toEqual(['two', 'two', 'one'])
  expect(results.at(-1)).toContain('Nothing to undo')
  expect(world.git('status', '--short')).toBe('')
})

test('checkpoints follow /cd into a repository, and on to another', async ({world}) => {
  for (const name of ['one', 'two']) world.git('init', '-q', name)
  const lines = ['/undo', '/cd one', 'first', '/cd ../two', 'second', '/undo', '/cd ../one', '/undo']
  const results = textsOf(await converse(world, lines, world.fake(turns(write('a'), write('b')))))
  expect(results[0]).toContain('Checkpoints are off')
  expect([results[5], results[7]]).toMatchObject([/remove +b/, /remove +a/].map((text) => expect.stringMatching(text)))
  expect([fs.readdirSync(world.path('one')), fs.readdirSync(world.path('two'))]).toEqual([['.git'], ['.git']])
})

test.for([
  ['both', false, false],
  ['files', false, true],
  ['conversation', true, false],
])('/rewind 2 %s, across a compaction', async ([part, keepsFile, keepsPrompt], {world, model}) => {
  world.initGit()
  model.script(...turns(write('a'), write('b', 'x'.repeat(40_000))), {text: 'seen'})
  const results = textsOf(await converse(world, ['first', 'second', '/compact', `/rewind 2 ${part}`, 'next']))
  expect(results[2]).toContain('Compacted')
  expect([world.exists('a'), world.exists('b'), model.textOf().includes('second')]).toEqual([
    true,
    keepsFile,
    keepsPrompt,
  ])
})

test('/rewind explains bad input and missing checkpoints, and takes back /clear', async ({world, model}) => {
  model.otherwise = {text: 'done'}
  const lines = ['first', '/rewind 2', '/rewind x', '/rewind 1 both', '/clear', '/rewind clear', '/rewind', '/rewind 1']
  const expected = [
    /done/,
    /no prompt 2/,
    /Use \/rewind/,
    /No file can go back/,
    /new/,
    /Back in/,
    /^1\. first/,
    /are off/,
  ]
  expect(textsOf(await converse(world, lines))).toEqual(expected.map((text) => expect.stringMatching(text)))
})

test('double Esc offers the prompts and then the files, and puts the prompt in the editor', async ({world}) => {
  world.initGit()
  const terminal = await openRepl(world, [...BYPASS, ...world.fake([write('a'), {text: 'Wrote it'}])])
  terminal.submit('make a file')
  await terminal.waitFor('Wrote it')
  await terminal.idle()
  terminal.type(KEYS.escape, KEYS.escape)
  await terminal.choose('1. make a file')
  await terminal.choose('Conversation and files')
  await terminal.waitFor(() => /remove +a/.test(terminal.screen()) && terminal.cursor().line === '❯ make a file')
  expect(world.exists('a')).toBe(false)
})

test('/agents run is a turn of its own', async ({world, model}) => {
  world.initGit()
  model.script(...turns(write('a'), write('b')), {text: 'seen'})
  const results = textsOf(await converse(world, ['first', '/agents run general make b', '/undo', 'next']))
  expect(results[2]).toContain('Undoing "/agents run general make b"')
  expect([world.exists('a'), world.exists('b')]).toEqual([true, false])
  expect(model.textOf()).toContain('It ended with: done')
})
