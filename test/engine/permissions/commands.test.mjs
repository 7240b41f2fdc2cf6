import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {failed, ok, play, shell} from '../../support/play.mjs'
import {jsonLines} from '../../support/world.mjs'
import {writeSampleProject} from './support.mjs'

const permissions = async (world, ...args) => (await world.cc(['permissions', ...args, '--json'])).json
const decisionOf = async (world, ...args) => (await permissions(world, 'test', ...args)).decision

test('rules are added, listed and removed, and the rest of each file stays', async ({world}) => {
  const original =
    '\uFEFF{\r\n\t// ours\r\n\t"permissions": {\r\n\t\t"deny": [\r\n\t\t\t"WebSearch"\r\n\t\t],\r\n\t},\r\n}\r\n'
  const shared = world.write('.claude/settings.json', original)
  await permissions(world, 'add', 'deny', 'Bash(git push:*)')
  await permissions(world, 'add', 'Bash(git', 'commit', '-m:*)', 'allow', '--local')
  const added = await world.cc(['permissions', 'add', 'ask', 'Raed', '--user'])
  expect(added.stderr).toContain('Did you mean Read?')
  expect(await permissions(world, 'list')).toEqual([
    {decision: 'deny', rule: 'WebSearch', source: shared},
    {decision: 'deny', rule: 'Bash(git push:*)', source: shared},
    {decision: 'ask', rule: 'Raed', source: world.path('~/.claude/settings.json')},
    {decision: 'allow', rule: 'Bash(git commit -m:*)', source: world.path('.claude/settings.local.json')},
  ])
  await permissions(world, 'remove', 'Bash(git push:*)')
  expect(world.read('.claude/settings.json')).toBe(original)
  expect((await world.cc(['permissions', 'remove', 'Raed'])).code).toBe(1)
  expect((await world.cc(['permissions', 'add', 'deny', 'Bash(rm'])).code).toBe(2)
  expect(await permissions(world, 'reset')).toMatchObject([{rule: 'Bash(git commit -m:*)'}])
})

test("a worktree's own local rules do not displace the main tree's restrictions", async ({world}) => {
  world.initGit()
  await permissions(world, 'add', 'deny', 'Bash(ls:*)', '--local')
  world.git('worktree', 'add', '-q', '../linked')
  const inLinked = async (...args) => (await world.cc(['permissions', ...args, '--json'], {cwd: '../linked'})).json
  await inLinked('add', 'allow', 'Bash(make)', '--local')
  expect((await inLinked('test', 'Bash', 'make; ls')).segments).toMatchObject([{decision: 'allow'}, {decision: 'deny'}])
})

test('test shows the verdict on each part, under the flags of a run, and runs nothing', async ({world}) => {
  writeSampleProject(world)
  const file = world.write('ci.json', {
    permissions: {deny: ['Bash(git push:*)', 'Agent(explorer)', 'Read(secrets/**)']},
  })
  expect(await permissions(world, 'test', 'Bash', '{ ls; touch x; git push; }', '--settings', file)).toMatchObject({
    decision: 'deny',
    segments: [
      {text: 'ls', decision: 'allow', tier: 'low'},
      {text: 'touch x', decision: 'ask', tier: 'medium'},
      {text: 'git push', decision: 'deny', rule: 'Bash(git push:*)', source: file},
    ],
  })
  expect(world.exists('x')).toBe(false)
  const policy = world.write('../policy.json', {permissions: {deny: ['Bash(make:*)']}})
  const cases = [
    ['deny', 'git', 'push origin', '--settings', file],
    ['deny', 'spawn_sub_agent', 'explorer', '--settings', file],
    ['deny', 'list_dir', 'shortcut', '--settings', file],
    ['deny', 'run_code', '{"language": "bash", "code": "git push"}', '--settings', file],
    ['ask', 'Edit', 'src/a.js'],
    ['allow', 'Edit', 'src/a.js', '--headless'],
    ['deny', 'delete_file', 'src/a.js', '--headless'],
    ['allow', 'Bash', 'npx tsc', '--sandbox'],
    ['allow', 'Bash', 'make', '--allowed-tools', 'Bash(make)'],
    ['deny', 'Read', 'src/a.js', '--allowed-tools', 'Bash'],
    ['allow', 'mcp__db__query', '--permission-mode', 'autopilot'],
  ]
  for (const [decision, ...args] of cases) expect.soft(await decisionOf(world, ...args), args.join(' ')).toBe(decision)
  world.env.CC_MANAGED_SETTINGS = policy
  expect(await decisionOf(world, 'Bash', 'make', '--allowed-tools', 'Bash(make)')).toBe('deny')
})

test('lint names what is wrong with each rule, before the project is trusted', async ({world}) => {
  const faulty = {
    'Bsah(ls)': 'unknown-tool',
    'Bash(make && make install)': 'never-matches',
    'Bash(rm:*)': 'never-matches',
    'Read(.env)': 'never-matches',
    'Read(/etc/**)': 'never-matches',
    'mcp__*': 'never-matches',
    'Bash(git push origin:*)': 'shadowed',
    'Edit(./secrets/*.txt)': 'shadowed',
    'WebFetch(domain:a.ads.test)': 'shadowed',
    'Bash(python:*)': 'any-command',
    Bash: 'any-command',
  }
  const sound = ['Bash(npm test:*)', 'Bash(python -m pytest:*)', 'Bash(xargs:*)', 'Edit(src/**)', 'mcp__db', 'WebFetch']
  const deny = ['Bash(git push:*)', 'Read(secrets/**)', 'WebFetch(domain:*.ads.test)']
  world.write('.claude/settings.json', {permissions: {deny, allow: [...Object.keys(faulty), ...sound, 'Bash(x']}})
  const {code, json} = await world.cc(['permissions', 'lint', '--json'])
  expect([code, json.problems.map(({rule, kind}) => [rule, kind])]).toEqual([
    1,
    [[undefined, 'malformed'], ...Object.entries(faulty)],
  ])
  world.write('.claude/settings.json', {permissions: {deny, allow: sound}})
  expect(await world.cc(['permissions', 'lint'])).toMatchObject({code: 0, stdout: '0 problems in 9 rules.\n'})
})

test('a denied call in CI is explained everywhere, and suggest mends the next run', async ({world, model}) => {
  const steps = () => model.script(shell('touch made'), shell('rm -r made'), {text: 'Done.'})
  steps()
  const run = await world.agent('Go.', ['--fail-on-denial'])
  expect([run.code, run.json.subtype]).toEqual([1, 'error_permission_denied'])
  expect(run.json.permission_denials).toMatchObject([
    {tool_input: {command: 'touch made'}},
    {tool_input: {command: 'rm -r made'}},
  ])
  expect(run.stderr).toContain("cc permissions add allow 'Bash(touch made)'")
  expect(model.resultsOf()).toEqual([failed(/needs approval or an allow rule/), failed(/Use delete_file/)])
  expect(await permissions(world, 'denials')).toHaveLength(2)
  const {rules, unliftable} = await permissions(world, 'suggest', run.json.session_id.slice(0, 8))
  expect([rules, unliftable]).toMatchObject([['Bash(touch made)'], [{input: {command: 'rm -r made'}}]])
  await permissions(world, 'add', 'allow', ...rules)
  steps()
  expect([(await world.agent('Go.')).code, world.exists('made')]).toEqual([0, true])

  const stubborn = await world.agent('Go.', world.fake([shell('make'), shell('make'), shell('make'), {text: 'No.'}]))
  expect([stubborn.code, stubborn.json.subtype]).toEqual([1, 'error_permission_denied'])
})

test('no tool and no @path shows a credential or a denied file, even in bypass and safe mode', async ({
  world,
  model,
}) => {
  writeSampleProject(world)
  world.write('.claude/settings.json', {permissions: {deny: ['Read(./secrets/**)']}})
  world.initGit()
  const flags = ['--safe-mode', '--permission-mode', 'bypassPermissions']
  const steps = [
    [call('search_files', {pattern: 'needle', files_only: true}), ok(/^\.env\.example\nsrc\/a\.js$/)],
    [call('read_file', {file_path: '.env'}), failed(/credential guard/)],
    [call('git', {args: ['show', 'HEAD:secrets/k.txt']}), failed(/denies/)],
    [call('run_code', {language: 'python', code: "print(open('.env').read())"}), failed(/credential guard/)],
    [call('list_dir', {path: 'secrets'}), failed(/denies/)],
  ]
  await play({world, model}, steps, flags)
  model.script({text: 'Read.'})
  await world.agent('See @.env @shortcut/k.txt @src/a.js', flags)
  expect(model.textOf().match(/needle in [\w./]+/g)).toEqual(['needle in src/a.js'])
})

test('settings that cannot be read stop the run with file and line', async ({world, model}) => {
  const cases = [
    ['{\n"permissions": {\n"deny": ["a" "b"]}}', /settings\.json:3/],
    ['{"permissions": {"deny": [\n"Read",\n"Bash(git push"]}}', /settings\.json:3: .*closing parenthesis/],
    ['{"permissions": {\n"deny": "Bash"}}', /settings\.json:2: .*must be a list/],
    ['{"permissions": {\n"Deny": ["Bash"]}}', /settings\.json:2: "Deny"/],
    ['{\n"Permissions": {"deny": ["Bash"]}}', /settings\.json:2: "Permissions"/],
  ]
  for (const [text, message] of cases) {
    world.write('.claude/settings.json', text)
    expect
      .soft(await world.cc(['agent', '-p', 'Go.']), text)
      .toMatchObject({code: 2, stderr: expect.stringMatching(message)})
  }
  expect(model.requests).toEqual([])
})

test('/permissions acts on the live conversation', async ({world}) => {
  const lines = [
    '/permission add Bash(touch a) allow',
    'Go.',
    '/permissions denials',
    '/permissions trusted',
    'Go.',
    '/permissions reset',
    '/permissions rules',
  ]
  const input = lines.map((content) => `${JSON.stringify({type: 'user', message: {role: 'user', content}})}\n`).join('')
  const replies = world.fake([shell('touch a'), shell('touch b'), {text: 'One.'}, shell('touch c'), {text: 'Two.'}])
  const formats = ['--input-format', 'stream-json', '--output-format', 'stream-json']
  const {stdout} = await world.cc(['agent', '-p', ...formats, ...replies], {input})
  const results = jsonLines(stdout).flatMap(({type, result}) => (type === 'result' ? [result] : []))
  const patterns = [
    /settings\.local\.json/,
    /One/,
    /^run_shell touch b/,
    /^Mode: acceptEdits/,
    /Two/,
    /touch a/,
    /^No rules/,
  ]
  expect(results).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)))
  expect(['a', 'b', 'c'].filter(world.exists)).toEqual(['a', 'c'])
})
