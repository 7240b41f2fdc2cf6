// The agent repairs a copy of examples/demo/project. The tools are real; the model is a script.
import {spawnSync} from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import {fileURLToPath} from 'node:url'

const inRepository = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url))
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'cc-demo-'))
const cwd = path.join(home, 'basket')
fs.cpSync(inRepository('examples/demo/project'), cwd, {recursive: true})

// A home of its own, so that the demo neither reads your settings nor leaves a session among yours.
const env = {PATH: process.env.PATH, HOME: home, npm_config_update_notifier: 'false'}
const run = (file, ...args) => spawnSync(file, args, {cwd, env, stdio: ['ignore', 'inherit', 'inherit']}).status
const flags = ['--permission-mode', 'workspace', '--verify', 'npm test']

run('git', '-c', 'init.defaultBranch=main', 'init', '-q')
run('git', 'add', '-A')
console.log('The model is a --fake script (examples/demo/replies.json). The tools, files and tests are real.\n')
console.log('$ cc agent -p "fix the failing test" --permission-mode workspace --verify "npm test"')
const script = inRepository('examples/demo/replies.json')
const code = run(
  process.execPath,
  inRepository('bin/run.js'),
  'agent',
  '-p',
  'fix the failing test',
  ...flags,
  '--fake',
  script,
)
console.log(`\nExit code ${code}. The change:\n`)
run('git', '--no-pager', 'diff')
fs.rmSync(home, {recursive: true, force: true})
process.exitCode = code ?? 1
