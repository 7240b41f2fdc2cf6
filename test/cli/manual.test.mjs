// The tutorial's commands are taken from its page and run, and the messages that the manual quotes are provoked.
import {spawnSync} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {expect} from 'vitest'
import YAML from 'yaml'
import {ACTION, runAction} from '../support/action.mjs'
import {startAnthropicServer} from '../support/anthropic-server.mjs'
import {call, test} from '../support/fixtures.mjs'
import {BIN, ROOT} from '../support/world.mjs'

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8')
const blocksOf = (page) =>
  [...read(page).matchAll(/^```(\w+)\n(.*?)\n```$/gms)].map(([, language, text]) => ({language, text}))

/** A whole line as the manual quotes it, where `…` is any text. */
const quoted = (line) => `^${line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '.*')}$`

const TUTORIAL = blocksOf('docs/tutorial.md')
const [INSTALL, ...STEPS] = TUTORIAL.flatMap(({language, text}, index) => {
  const next = TUTORIAL[index + 1]
  return language === 'sh' ? {commands: text, prints: next?.language === 'text' ? next.text : undefined} : []
})

/** Runs the steps in one shell, and gives what each printed. A link to the build stands in for the install. */
function follow(world, steps) {
  fs.mkdirSync(world.path('~/.local/bin'), {recursive: true})
  fs.symlinkSync(BIN, world.path('~/.local/bin/cc'))
  fs.cpSync(path.join(ROOT, 'examples'), world.path('examples'), {recursive: true})
  const script = `exec 2>&1\n${steps.map(({commands}) => commands).join("\nprintf '\\0'\n")}`
  const env = Object.assign(world.env, {npm_config_update_notifier: 'false'})
  return spawnSync('bash', ['-c', script], {cwd: world.dir, env, encoding: 'utf8', input: ''}).stdout.split('\0')
}

test('the tutorial installs with the README’s command, which the install tests run', () => {
  expect(read('README.md')).toContain(INSTALL.commands)
})

test('each step of the tutorial prints the lines that it shows, in their order', ({world}) => {
  const printed = follow(world, STEPS)
  expect(printed).toHaveLength(STEPS.length)
  for (const [index, {commands, prints}] of STEPS.entries())
    expect(printed[index], commands).toMatch(new RegExp(prints.split('\n').map(quoted).join('[^]*?'), 'm'))
  expect(world.read('~/cc-tutorial-report.html')).toContain('item.quantity')
})

test('the tutorial’s workflow fixes the tutorial’s project, through the action’s script', ({world}) => {
  follow(world, STEPS.slice(0, 2))
  const workflow = YAML.parse(TUTORIAL.find(({language}) => language === 'yaml').text)
  const given = workflow.jobs.fix.steps.at(-1).with
  expect(Object.keys(ACTION.inputs)).toEqual(expect.arrayContaining(Object.keys(given)))
  const inputs = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, String(value)]))
  const run = runAction(world, inputs, workflow.on, {}, world.path('~/cc-tutorial'))
  expect(run.status, run.stderr).toBe(0)
  expect(world.read('~/cc-tutorial/src/basket.js')).toContain('item.quantity')
})

test('cc prints every message that the troubleshooting page quotes', async ({world, model}) => {
  let printed = ''
  const cc = async (args, options) => {
    printed += (await world.cc(args, options)).stderr
  }
  const prompt = (flags, options) => cc(['agent', '-p', 'go', ...flags], options)
  const playing = (...replies) => world.fake([...replies, {text: 'Done.'}])
  const stopped = await startAnthropicServer()
  stopped.close()
  const nowhere = stopped.env.ANTHROPIC_BASE_URL
  const noKey = {env: {ANTHROPIC_API_KEY: '', ANTHROPIC_BASE_URL: '', OLLAMA_HOST: nowhere, HTTPS_PROXY: nowhere}}

  await prompt(['--continue'])
  await prompt([], noKey)
  await prompt(['--provider', 'anthropic'], noKey)
  model.script({status: 401})
  await prompt([])
  await prompt(['--model', 'my-own', '--max-budget-usd', '1'])
  await prompt(['--sandbox'], {env: {PATH: world.dir}})
  world.write('.env', 'A=1')
  await prompt(playing(call('run_shell', {command: 'npm test'}), call('read_file', {file_path: '.env'})))
  await prompt([...playing(call('list_dir')), '--max-turns', '1'])
  await prompt([...playing(), '--verify', 'sleep 60', '--timeout', '1s'])
  await prompt([...playing(), '--verify', 'false', '--verify-attempts', '1'])
  await prompt([...playing(), '--mcp-config', world.write('~/mcp.json', {mcpServers: {db: {command: 'missing'}}})])
  await prompt(playing(), {input: null})
  await cc(['agent', '-p', '/undo'])
  await cc(['checkpoint', 'create'])
  world.write('new.txt', 'new')
  await cc(['checkpoint', 'restore', 'latest'])
  const hooks = {Stop: [{hooks: [{type: 'command', command: 'true'}]}]}
  for (const settings of [{permissions: {allow: ['Bash(make)']}}, {hooks}, '{"permissions": [']) {
    world.write('.claude/settings.json', settings)
    await prompt(playing())
  }

  const messages = blocksOf('docs/troubleshooting.md').flatMap(({text}) => text.split('\n'))
  expect(messages).not.toEqual([])
  const missing = messages.filter((line) => !new RegExp(quoted(line), 'm').test(printed))
  expect(missing, printed).toEqual([])
})
