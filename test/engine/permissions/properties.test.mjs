import fc from 'fast-check'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {judgeIn, writeSampleProject} from './support.mjs'

const RUNS = {seed: 20, numRuns: 300}
const rank = ({decision}) => ['allow', 'ask', 'deny'].indexOf(decision)

const command = fc.constantFrom(
  ...['ls', 'git status', 'cat src/a.js', 'cat secrets/k.txt', 'cat .env', 'grep -r x .', 'npm test', 'make lint'],
  ...['git push', 'git -C src push -f', 'node -e 1', 'rm -r build', 'rm -rf /', 'echo x > src/a.js', 'env', '$CMD x'],
  ...['touch .claude/x', 'cp src/a.js ../b', 'echo $API_KEY', 'npx tsc', 'cat shortcut/*', 'mkdir out'],
)
const rule = fc.constantFrom(
  ...['Bash', 'Bash(git:*)', 'Bash(git push:*)', 'Bash(npm test)', 'Bash(make *)', 'Bash(* x)', 'Bash(rm:*)', 'Edit'],
  ...['Bash(cat:*)', 'Read', 'Read(./secrets/**)', 'Read(*.js)', 'Edit(src/**)', 'Edit(.claude/**)', 'Bash(node:*)'],
)
const rules = (maxLength) => fc.array(rule, {maxLength})
const setUp = fc.record({
  permissions: fc.record({allow: rules(4), ask: rules(1), deny: rules(1)}),
  mode: fc.constantFrom('plan', 'default', 'acceptEdits', 'bypassPermissions'),
  sandboxed: fc.boolean(),
  interactive: fc.boolean(),
})
const combine = fc.constantFrom(
  ...[' && ', ' || ', '; ', ' | ', '\n', ' & '].map((operator) => (a, b) => a + operator + b),
  (a, b) => `(${a}); { ${b}; }`,
  (a, b) => `echo "$(${a})" \`${b}\``,
  (a, b) => `if ${a}; then ${b}; fi`,
  (a, b) => `while ${a}; do ${b}; done`,
  (a, b) => `timeout 5 ${a}; bash -c '${b}'`,
  (a, b) => `diff <(${a}) - <<E\n$(${b})\nE`,
)

test('adding a deny or ask rule never loosens a verdict', async ({world}) => {
  writeSampleProject(world)
  const list = fc.constantFrom('deny', 'ask')
  const holds = async (given, join, a, b, name, added) => {
    const permissions = {...given.permissions, [name]: [added, ...given.permissions[name]]}
    const [before, after] = await Promise.all(
      [given, {...given, permissions}].map((s) => judgeIn(world, s)(join(a, b))),
    )
    expect(rank(after)).toBeGreaterThanOrEqual(rank(before))
  }
  await fc.assert(fc.asyncProperty(setUp, combine, command, command, list, rule, holds), RUNS)
})

test('a line is never judged more leniently than its strictest part', async ({world}) => {
  writeSampleProject(world)
  const holds = async (given, join, a, b) => {
    const judge = judgeIn(world, given)
    const [whole, ...parts] = await Promise.all([join(a, b), a, b].map((line) => judge(line)))
    expect(rank(whole), join(a, b)).toBeGreaterThanOrEqual(Math.max(...parts.map(rank)))
  }
  await fc.assert(fc.asyncProperty(setUp, combine, command, command, holds), RUNS)
})

test('any text gets a verdict, and a line left open is never allowed', async ({world}) => {
  const judge = judgeIn(world, {permissions: {allow: ['Bash']}})
  const piece = fc.constantFrom(
    ...' \n"\'`$(){}[]<>|&;\\*=!#~',
    'cat ',
    'git ',
    'sh -c ',
    'for ',
    '<<E',
    'xargs ',
    'cd ',
    'a',
  )
  const holds = async (text, start, opener) => {
    expect(rank(await judge(text))).toBeGreaterThanOrEqual(0)
    expect((await judge(`${start} ${opener}x`)).decision).not.toBe('allow')
  }
  const opener = fc.constantFrom('"', "'", '$(', '`', '${', '&& (', '; if ')
  await fc.assert(fc.asyncProperty(fc.string({unit: piece, maxLength: 12}), command, opener, holds), {
    ...RUNS,
    numRuns: 1500,
  })
})
