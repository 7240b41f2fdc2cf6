// Other systems are stood in for: none of this has run on macOS or Windows.
import fs from 'node:fs'
import {expect} from 'vitest'
import {judgeIn, writeSampleProject} from '../engine/permissions/support.mjs'
import {call, test} from '../support/fixtures.mjs'

const preloading = (world, code) => ({env: {NODE_OPTIONS: `--require ${world.write('~/preload.cjs', code)}`}})

test('on Windows itself, a start says that WSL is needed', async ({world}) => {
  const windows = preloading(world, "Object.defineProperty(process, 'platform', {value: 'win32'})")
  expect(await world.cc(['agent'], windows)).toMatchObject({code: 2, stderr: expect.stringContaining('needs WSL')})
})

test("the gate knows macOS's programs, and that its disks ignore letter case", async ({world}) => {
  writeSampleProject(world)
  const judge = judgeIn(world, {permissions: {deny: ['Bash(make:*)', 'Read(./secrets/**)']}, mode: 'autopilot'})
  const verdicts = {
    deny: ['arch -x86_64 make', 'arch -arch arm64 make', 'sandbox-exec -n x make', 'ditto . out', 'rm -rf /users'],
    ask: ['cat ~/.CC/config.json', 'cat ~/.Ssh/config'],
  }
  for (const [decision, lines] of Object.entries(verdicts))
    for (const line of lines) expect.soft((await judge(line)).decision, line).toBe(decision)
  const plan = judgeIn(world, {mode: 'plan'})
  expect([(await plan('arch')).decision, (await plan('arch -arm64 touch a')).decision]).toEqual(['allow', 'deny'])
})

test('a file named in another letter case is one file to a checkpoint', async ({world}) => {
  world.write('README.md', 'old')
  world.initGit()
  const ignoringCase = preloading(
    world,
    `const fs = require('node:fs')
    const onDisk = (work) => Object.assign((file, ...rest) => work(file.replace?.(/readme\\.md$/, 'README.md') ?? file, ...rest), work)
    fs.realpathSync.native = onDisk(fs.realpathSync.native)
    for (const name of ['statSync', 'lstatSync', 'openSync', 'readFileSync', 'accessSync']) fs[name] = onDisk(fs[name])`,
  )
  const edit = call('edit_file', {file_path: 'readme.md', old_string: 'old', new_string: 'new'})
  const {json} = await world.agent('Go.', world.fake([edit, {text: 'Done.'}]), ignoringCase)
  expect(json.changed_files).toEqual(['README.md'])
  await world.cc(['checkpoint', 'restore', json.checkpoint, 'readme.md', '--force'], ignoringCase)
  expect(world.read('README.md')).toBe('old')
})

test('home, the temporary folder and the project may lie behind a symlink, as /tmp does on macOS', async ({world}) => {
  const link = `${world.base}/link`
  fs.symlinkSync(world.base, link)
  world.initGit()
  const options = {cwd: `${link}/project`, env: {HOME: `${link}/home`, TMPDIR: `${link}/tmp/`}}
  const write = call('write_file', {file_path: `${link}/project/a.txt`, content: 'a'})
  const script = world.fake([write, call('run_shell', {command: `cat ${link}/project/a.txt`}), {text: 'Done.'}])
  const {json} = await world.agent('Go.', script, options)
  expect(json).toMatchObject({permission_denials: [], changed_files: ['a.txt']})
  await world.cc(['checkpoint', 'restore', json.checkpoint, `${link}/project/a.txt`, '--force'], options)
  expect(world.exists('a.txt')).toBe(false)
})
