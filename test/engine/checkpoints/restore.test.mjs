import fs from 'node:fs'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {checkpoint, pictureOf, sh} from './disk.mjs'

const TOO_LARGE = 20 * 1024 * 1024 + 1

test('a restore brings everything back, can be undone, and leaves .git alone', async ({world}) => {
  world.write('.gitattributes', '* text eol=lf ident filter=shout\n')
  world.write('crlf.txt', 'one $Id: x $\r\ntwo\n')
  world.write('secret', 'key', {mode: 0o600})
  sh(world, 'mkdir empty src locked; echo run > src/run.sh; chmod 755 src/run.sh; ln -s src link; echo 1 > locked/f')
  if (process.platform === 'linux')
    fs.writeFileSync(Buffer.concat([Buffer.from(`${world.dir}/n`), Buffer.of(0xe9)]), 'latin')
  world.initGit()
  sh(world, 'git config filter.shout.clean "tr a-z A-Z"; echo staged > staged; git add staged')
  const before = pictureOf(world.dir, {skip: []})
  const {id} = (await checkpoint(world, 'create', 'first', 'try')).json

  world.write('~/outside/run.sh', 'not ours')
  sh(world, 'rm -rf src empty link secret n*; ln -s ~/outside src; mkdir link; echo x > link/new; echo y > crlf.txt')
  sh(world, 'echo 2 > locked/f; chmod 555 locked')
  const after = pictureOf(world.dir)
  const refused = await checkpoint(world, 'restore', id)
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('--force')])
  expect((await checkpoint(world, 'restore', id, '--dry-run')).json.changes).toContainEqual({
    path: 'secret',
    status: 'added',
  })
  expect((await checkpoint(world, 'show', id, '--diff')).json.diff).toContain('+++ b/crlf.txt\n@@ -1,2 +1,1 @@')
  expect(pictureOf(world.dir)).toEqual(after)

  const {safety} = (await checkpoint(world, 'rewind', id, '--force')).json
  expect(pictureOf(world.dir, {skip: []})).toEqual(before)
  expect(world.read('~/outside/run.sh')).toBe('not ours')
  expect((await checkpoint(world, 'list')).json).toMatchObject([
    {id: safety, kind: 'safety'},
    {id, label: 'first try'},
  ])
  await checkpoint(world, 'restore', safety, '--force')
  expect(pictureOf(world.dir)).toEqual(after)
  sh(world, 'chmod 755 locked')
})

test('what was not captured is never deleted, and is named', async ({world}) => {
  world.write('.gitignore', '\uFEFFthen.log\r\nbuild\r\nvendor/\r\n')
  world.write('pkg/.gitignore', '!build\n')
  world.write('~/.config/git/ignore', '*.swp\n')
  for (const name of ['then.log', 'hidden-later', 'grows', 'pkg/build/source', 'vendor/tracked', 'vendor/junk'])
    world.write(name, 'old')
  world.initGit()
  sh(world, 'git add -f vendor/tracked; git init -q nested; echo old > nested/f; mkfifo pipe')
  world.write('shrinks', Buffer.alloc(TOO_LARGE))
  const created = await checkpoint(world, 'create')
  expect(created.json.uncovered).toEqual([
    {path: 'nested', why: 'nested repository'},
    {path: 'pipe', why: 'special file'},
    {path: 'shrinks', why: 'too large'},
  ])

  world.write('.gitignore', 'hidden-later\nnow.log\nvendor/\n')
  const kept = ['then.log', 'now.log', 'made/x.swp', 'shrinks', 'nested/f', 'vendor/junk']
  const reverted = ['hidden-later', 'pkg/build/source', 'vendor/tracked']
  for (const name of [...kept, ...reverted, 'made/file']) world.write(name, 'new')
  for (const name of ['grows', 'big']) world.write(name, Buffer.alloc(TOO_LARGE))
  const {code, stdout} = await world.cc(['checkpoint', 'restore', '1', '--force'])

  expect([...kept, ...reverted].map(world.read)).toEqual([...kept.map(() => 'new'), ...reverted.map(() => 'old')])
  expect(['made/file', 'big'].map(world.exists)).toEqual([false, true])
  expect(fs.statSync(world.path('grows')).size).toBe(TOO_LARGE)
  expect(stdout).toMatch(/Not restored:\n {2}grows .*too large: over 20 MiB/)
  expect(stdout).toMatch(/Not covered.*nested \(nested repository\).*big \(too large/s)
  expect(code).toBe(1)
})

test('a restore takes paths, and works without git installed', async ({world}) => {
  world.env.PATH = world.path('~/nothing')
  fs.mkdirSync(world.path('.git'))
  for (const name of ['src/a', 'src/b', 'c']) world.write(name, 'old')
  await checkpoint(world, 'create')
  for (const name of ['src/a', 'src/b', 'src/new', 'c']) world.write(name, 'new')
  await world.cc(['checkpoint', 'restore', 'CP1', 'a', 'new', '-f'], {cwd: 'src'})
  expect([...['src/a', 'src/b', 'c'].map(world.read), world.exists('src/new')]).toEqual(['old', 'new', 'new', false])
  for (const [args, message] of [
    [['restore', '1', 'typo', '-f'], 'neither now nor in cp0001'],
    [['restore', '1', '../home', '-f'], 'does not hold'],
    [['show', 'cp99'], 'no checkpoint "cp99"'],
    [['frob'], 'not a checkpoint command'],
  ])
    expect(await checkpoint(world, ...args)).toMatchObject({code: 2, stderr: expect.stringContaining(message)})
})
