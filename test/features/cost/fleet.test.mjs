import fs from 'node:fs'
import {expect} from 'vitest'
import {parseTags} from '../../../src/core/labels.ts'
import {currentBranch, originOf} from '../../../src/platform/git.ts'
import {test} from '../../support/fixtures.mjs'
import {claudeLine, header, lines, spent} from './support.mjs'

const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString()
const dollar = (id, fields = {}, time = '2026-11-30T10:00:00.000Z') => ({
  ...spent(id, time, 'claude-sonnet-5-6', {output: 100_000}),
  ...fields,
})
const log = (id, ...entries) => lines([header(id, '/runner/work/shop'), ...entries])
const costs = ({json}) => Object.fromEntries(json.rows.map((row) => [row[json.by], row.cost_usd]))

test('gathered logs are found at any depth, and a request in several copies counts once', async ({world}) => {
  world.write('monday/runner-1/sessions/shop/aa.jsonl', log('aa', dollar('1')))
  world.write('tuesday/renamed.jsonl', log('aa', dollar('1'), dollar('2')))
  world.write('tuesday/a/b/c/d/bb.jsonl', `\uFEFF${log('bb', dollar('3')).replaceAll('\n', '\r\n')}`)
  world.write('~/.cc/sessions/own/cc.jsonl', log('cc', dollar('4')))
  fs.symlinkSync('..', world.path('tuesday/a/up'))
  const run = await world.cc(['cost', '--dir', 'monday', '--dir', 'tuesday', '--by', 'session', '--json'])
  expect(costs(run)).toEqual({aa: 2, bb: 1})
})

test.for([
  ['missing', 'is not a folder'],
  ['tasks', 'holds no session log'],
  ['zipped', 'Unpack'],
])('the folder "%s" is an error, even beside one that has logs', async ([folder, words], {world}) => {
  world.write('good/aa.jsonl', log('aa', dollar('1')))
  world.write('tasks/tasks.jsonl', '{"id":"a","prompt":"Go"}\n')
  world.write('zipped/logs.zip', 'PK')
  const run = await world.cc(['cost', '--dir', 'good', '--dir', folder, '--budget', '100'])
  expect(run.code).toBe(1)
  expect(run.stderr).toContain(words)
})

test('a packed log fails the budget', async ({world}) => {
  world.write('logs/aa.jsonl', log('aa', dollar('1')))
  world.write('logs/bb.jsonl.gz', '')
  const run = await world.cc(['cost', '--dir', 'logs', '--budget', '100'])
  expect(run.code).toBe(1)
  expect(run.stderr).toContain('bb.jsonl.gz is packed')
})

test('Claude Code’s logs in a folder are named, and counted when asked for', async ({world}) => {
  world.write('logs/aa.jsonl', log('aa', dollar('1')))
  world.write('logs/theirs.jsonl', lines([claudeLine('m', {output_tokens: 100_000}, {model: 'claude-sonnet-5-6'})]))
  expect((await world.cc(['cost', '--dir', 'logs'])).stderr).toContain('theirs.jsonl, which is not a session log')
  const both = await world.cc(['cost', '--dir', 'logs', '--claude-code', '--json'])
  expect(both.json.total_cost_usd).toBe(2)
  expect(both.stderr).toBe('')
})

test('logs that were copied deeper into the home’s own folder count', async ({world}) => {
  world.write('~/.cc/sessions/runner-1/shop/aa.jsonl', log('aa', dollar('1')))
  expect((await world.cc(['cost', '--budget', '0.5'])).stderr).toContain('Over the budget')
})

test('a run’s requests are labelled with its tags, user, repository and branch', async ({world, model}) => {
  world.initGit()
  world.git('remote', 'add', 'origin', 'https://bot:secret@example.test/acme/shop.git')
  model.otherwise = {text: 'Done', usage: {input_tokens: 0, output_tokens: 100_000}}
  await world.agent('One', ['--tag', 'Team=payments'], {env: {USER: 'dev'}})
  world.git('checkout', '-q', '--detach')
  await world.agent('Two', ['--continue'], {env: {USER: 'runner', GITHUB_ACTOR: 'bot', GITHUB_HEAD_REF: 'fix'}})
  const by = async (...flags) => costs(await world.cc(['cost', '--json', '--by', ...flags]))
  expect(await by('tag:team')).toEqual({payments: 1, '(none)': 1})
  expect(await by('user')).toEqual({dev: 1, bot: 1})
  expect(await by('repo')).toEqual({'example.test/acme/shop': 2})
  expect(await by('branch')).toEqual({main: 1, fix: 1})
  expect(await by('user', '--tag', 'team=payments')).toEqual({dev: 1})
})

test.for([
  'git@example.test:acme/shop.git',
  'ssh://git@example.test:2222/acme/shop',
  'https://bot:p@ss@example.test/acme/shop.git/',
  'https://example.test/acme/shop?token=secret',
])('the remote %s names the same repository as any other clone’s', (url, {world}) => {
  world.write('.git/config', `[remote "fork"]\n\turl = x\n[remote "origin"]\r\n\tfetch = a\r\n\turl = ${url}\r\n`)
  expect(originOf(world.dir)).toBe('example.test/acme/shop')
})

test('the stand-in HEAD of a reftable repository names no branch', ({world}) => {
  world.write('.git/HEAD', 'ref: refs/heads/.invalid\n')
  expect(currentBranch(world.dir)).toBeUndefined()
})

test.for([['team'], ['team='], ['=a'], ['a=1', 'A=2'], ['a=\u001b[2J']])('the tags %j are refused', (tags) => {
  expect(() => parseTags(tags)).toThrow('--tag')
})

test('--by month lists the months in order', async ({world}) => {
  const december = '2026-12-01T00:00:00.000Z'
  world.write('logs/aa.jsonl', log('aa', dollar('1'), dollar('2', {}, december), dollar('3', {}, december)))
  const run = await world.cc(['cost', '--dir', 'logs', '--by', 'month', '--json'])
  expect(run.json.rows.map(({month}) => month)).toEqual(['2026-11', '2026-12'])
})

test('--since 24h counts from that moment, not from a midnight', async ({world}) => {
  world.write('logs/aa.jsonl', log('aa', dollar('1', {}, hoursAgo(24.1)), dollar('2', {}, hoursAgo(23.9))))
  expect((await world.cc(['cost', '--dir', 'logs', '--since', '24h', '--json'])).json.total_cost_usd).toBe(1)
})

test('a report says how many requests are estimated', async ({world}) => {
  world.write('logs/aa.jsonl', log('aa', dollar('1'), dollar('2', {estimated: true})))
  expect((await world.cc(['cost', '--dir', 'logs'])).stdout).toContain('1 request that broke off')
})

test('one --tag can hold several tags, and a value can hold a comma', () => {
  expect(parseTags(['team=pay, job=nightly', 'owners=ann,bo'])).toEqual({team: 'pay', job: 'nightly', owners: 'ann,bo'})
})

test('a second folder after --dir is not taken for a session', async ({world}) => {
  const {code, stderr} = await world.cc(['cost', '--dir', 'logs/a', 'logs/b'])
  expect([code, stderr]).toEqual([2, expect.stringContaining('--dir takes one folder')])
})
