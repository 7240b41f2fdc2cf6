import fs from 'node:fs'
import path from 'node:path'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'

const writeAll = (world, files) => {
  for (const [name, text] of Object.entries(files)) world.write(name, text)
}

async function loaded(world, options) {
  const {json, stderr} = await world.cc(['memory', 'files', '--json'], options)
  const names = json.map(({file}) => path.relative(world.dir, file).replace('../home', '~'))
  return {names, stderr, json}
}

test('the chain runs from the user down to the working directory, with the first name in each place', async ({
  world,
}) => {
  const files = ['~/.claude/CLAUDE.md', 'cc.md', '.claude/CLAUDE.md', 'CLAUDE.local.md', '.chainlesschain/rules.md']
  files.push('.claude/rules/api/style.md', 'a/claude.md', 'a/b/AGENTS.md')
  for (const name of [...files, 'CLAUDE.md', 'a/AGENTS.md', 'other/cc.md', '../CLAUDE.md']) world.write(name, name)
  world.initGit()
  expect((await loaded(world, {cwd: 'a/b'})).names).toEqual(files)
  expect((await loaded(world, {env: {CC_PROJECT_MEMORY: '0'}})).names).toEqual([])
})

test('imports go five deep, survive cycles and are not read from code', async ({world}) => {
  writeAll(world, {
    'CLAUDE.md':
      '\uFEFFSee @docs/1.md, and @"my notes.md".\r\nAsk @someone or a@b.md\r\n`@code.md`\r\n```\r\n@code.md\r\n```\r\n@gone.md',
    'my notes.md': Buffer.from('\uFEFF@CLAUDE.md wide', 'utf16le'),
    'code.md': 'no',
    'b.md': 'no',
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`docs/${n}.md`, `@${n + 1}.md @1.md`])),
  })
  const {names, stderr} = await loaded(world)
  expect(names).toEqual(['CLAUDE.md', ...[1, 2, 3, 4, 5].map((n) => `docs/${n}.md`), 'my notes.md'])
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/6\.md .* over 5 imports deep/),
    expect.stringMatching(/gone\.md .* does not exist/),
  ])
})

test('a project reaches outside itself, by import or link, only once it is trusted', async ({world}) => {
  writeAll(world, {'CLAUDE.md': '@~/diary.txt', '~/diary.txt': 'private', '~/other.md': 'private'})
  fs.symlinkSync(world.path('~/other.md'), world.path('cc.local.md'))
  const before = await loaded(world)
  expect(before.names).toEqual(['CLAUDE.md'])
  expect(before.stderr).toMatch(/diary\.txt .* not trusted/)
  await world.cc(['trust'])
  expect((await loaded(world)).names).toEqual(['CLAUDE.md', '~/diary.txt', 'cc.local.md'])
})

test('a file is cut at its limit, and the chain ends at the total', async ({world}) => {
  world.write('CLAUDE.md', '@1.md @2.md @3.md @4.md')
  for (const n of [1, 2, 3, 4]) world.write(`${n}.md`, 'x'.repeat(60_001))
  const {json, stderr} = await loaded(world)
  expect(json.map(({characters}) => characters)).toEqual([23, 60_000, 60_000, 60_000])
  expect(stderr).toMatch(/1\.md was cut at 60000[\s\S]*4\.md .* limited to 200000/)
})

test.for([
  [
    {'package.json': {scripts: {build: 'tsc', test: 'vitest', fmt: 'prettier'}}, 'pnpm-lock.yaml': ''},
    ['pnpm install', 'pnpm run build', 'pnpm test', 'pnpm run fmt'],
  ],
  [{'package.json': '\uFEFF{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}'}, ['npm install']],
  [
    {'pyproject.toml': '[tool.pytest.ini_options]\n[tool.ruff]', 'uv.lock': ''},
    ['uv sync', 'uv run pytest', 'uv run ruff check .'],
  ],
  [
    {Makefile: 'lint := x\r\n.PHONY: test\r\ntest: gen\r\n\tgo test\r\n', 'go.mod': 'module x'},
    ['go build ./...', 'make test', 'go test ./...', 'go vet ./...'],
  ],
  [{}, []],
])('cc init finds the commands of %j', async ([files, commands], {world}) => {
  writeAll(world, files)
  const {json} = await world.cc(['init', '--json'])
  expect(json.commands.map(({command}) => command)).toEqual(commands)
  for (const command of commands) expect(world.read('cc.md')).toContain(`\`${command}\``)
})

test('cc init hides no CLAUDE.md, and replaces a cc.md only when forced, losing nothing', async ({world}) => {
  writeAll(world, {'CLAUDE.md': 'Be brief', 'src/a.py': '', 'junk/a.go': '', '.gitignore': 'junk'})
  world.initGit()
  await world.cc(['init'])
  expect((await loaded(world)).names).toEqual(['cc.md', 'CLAUDE.md'])
  expect(world.read('cc.md')).toBe('@CLAUDE.md\n\n# project\n\nWritten in Python.\n\n## Layout\n\n- `src/`: 1 file\n')

  const edited = 'Mine\n\n## Notes\n\n- Use tabs\n\n## Other\nmore\n'
  world.write('cc.md', edited)
  expect(await world.cc(['init'])).toMatchObject({code: 1, stderr: expect.stringContaining('--force')})
  expect(world.read('cc.md')).toBe(edited)
  await world.cc(['init', '--force'])
  expect(world.read('cc.md')).toMatch(/## Layout[\s\S]*## Notes\n\n- Use tabs\n$/)
  expect(world.read('cc.md.bak')).toBe(edited)
})

test('cc init does not write through a link that leaves the project', async ({world}) => {
  fs.symlinkSync(world.write('~/diary.md', 'mine'), world.path('cc.md'))
  expect((await world.cc(['init', '--force'])).code).toBe(2)
  expect(world.read('~/diary.md')).toBe('mine')
})
