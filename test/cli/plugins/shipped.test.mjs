import {expect} from 'vitest'
import {converse, textsOf} from '../../engine/commands/support.mjs'
import {call, test} from '../../support/fixtures.mjs'

test('/diff and /review see new files, and keep secrets from the model', async ({world, model}) => {
  expect((await world.agent('/review')).json.result).toContain('not in a git repository')
  world.write('src/old.js', 'before\n')
  world.initGit()
  expect(textsOf(await converse(world, ['/diff', '/review', '/commit']))).toEqual([
    'No changes.',
    'There are no uncommitted changes to review.',
    'There is nothing to commit.',
  ])
  world.write('src/old.js', 'after\n')
  world.write('新 file.js', 'brand new\n')
  world.write('.env', 'KEY=hunter2\n')
  expect((await world.agent('/diff', [], {cwd: 'src'})).json.result).toMatch(/-before\n\+after[\s\S]*\+brand new/)
  const edit = [call('write_file', {file_path: 'fixed.txt', content: ''}), {text: 'ok'}]
  model.script(...edit, ...edit)
  await world.agent('/review HIGH --security the cart')
  expect(model.textOf(0)).toMatch(/Be thorough[\s\S]*only at security[\s\S]*the cart[\s\S]*\+after[\s\S]*\+brand new/)
  expect(model.textOf(0)).not.toContain('hunter2')
  expect(world.exists('fixed.txt')).toBe(false)
  await world.agent('/review --fix')
  expect(world.exists('fixed.txt')).toBe(true)
  expect((await world.cc(['review'])).stdout).not.toContain('hunter2')
})

test('/commit offers only what is staged, even as the first commit', async ({world, model}) => {
  world.git('init', '-q')
  world.write('a.txt', 'staged line\n')
  world.write('b.txt', 'loose line\n')
  world.git('add', 'a.txt')
  model.script(call('run_shell', {command: 'git commit -m "Add a"'}), {text: 'Committed.'})
  await world.agent('/commit', ['--permission-mode', 'acceptEdits'])
  expect(model.textOf(0)).toContain('+staged line')
  expect(model.textOf(0)).not.toContain('loose line')
  expect(world.git('log', '--format=%s')).toBe('Add a')
})

/** Like the real gh, it gives only the first page unless asked for all. */
const GH = `#!/usr/bin/env node
const args = process.argv.slice(2)
const print = (value) => console.log(JSON.stringify(value))
if (process.env.SIGNED_OUT) process.exit(4)
if (args.join(' ') === 'pr view 7 --repo=o/r --json url,title') print({url: 'https://github.com/o/r/pull/7', title: 'Cart'})
else if (args[0] !== 'api' || args.some((arg) => /^(-X|-f|-F|--method)/.test(arg))) process.exit(1)
else for (let id = 1; id <= (args.includes('--paginate') ? 101 : 100); id++) {
  const inline = args[1].includes('pulls/7/comments') && {path: 'cart.js', line: 3, in_reply_to_id: id > 1 ? 1 : undefined}
  print({id, user: null, body: args[1].split('?')[0] + ' #' + id, ...inline})
}`

test('/pr-comments sends every page, and says when gh cannot be used', async ({world, model}) => {
  const bin = world.path('~/bin')
  expect((await world.agent('/pr-comments', [], {env: {PATH: bin}})).json.result).toContain('(gh) is not installed')
  world.write('~/bin/gh', GH, {mode: 0o755})
  world.env.PATH = `${bin}:${world.env.PATH}`
  expect((await world.agent('/pr-comments', [], {env: {SIGNED_OUT: '1'}})).json.result).toContain('gh auth login')
  model.script({text: 'ok'})
  expect((await world.agent('/pr-comments #7 --repo o/r')).code).toBe(0)
  for (const route of ['pulls/7/reviews', 'pulls/7/comments', 'issues/7/comments'])
    expect(model.textOf()).toContain(`repos/o/r/${route} #101`)
  expect(model.textOf().match(/cart\.js:3/g)).toHaveLength(1)
})

test("/pr-comments gives gh the variables of the settings' env", async ({world}) => {
  world.write('~/bin/gh', GH, {mode: 0o755})
  world.env.PATH = `${world.path('~/bin')}:${world.env.PATH}`
  world.write('~/.claude/settings.json', {env: {SIGNED_OUT: '1'}})
  expect((await world.agent('/pr-comments', world.fake([{text: 'ok'}]))).json.result).toContain('gh auth login')
})
