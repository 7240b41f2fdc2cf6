// Every row of the gate's tables must have a case, in a .txt file here, that fails when the row is removed.
//
// A case is `TIER DECISION LINE`: the highest tier in a shell line, and the gate's decision on it. `{{a b}}` repeats
// the case for each word. Cases are judged in the bypassPermissions mode, so `deny` and `ask` come from a rule or a
// guard; `mode NAME`, `guard off` and `rules off` change that for the rest of a file. No line is ever run.
import fs from 'node:fs'
import path from 'node:path'
import {afterAll, beforeAll, expect, test} from 'vitest'
import * as credentials from '../../../../src/engine/permissions/credentials.js'
import {PROTECTED_NAMES, START_UP_FILES} from '../../../../src/engine/permissions/protected-paths.js'
import * as accesses from '../../../../src/engine/permissions/shell/accesses.js'
import * as git from '../../../../src/engine/permissions/shell/programs/git.js'
import * as gitReading from '../../../../src/engine/permissions/shell/programs/git-reading.js'
import {PROGRAM_ROWS, PROGRAMS} from '../../../../src/engine/permissions/shell/programs/index.js'
import {VERSION_ARGUMENTS} from '../../../../src/engine/permissions/shell/programs/interpreters.js'
import * as tools from '../../../../src/engine/permissions/shell/programs/tools.js'
import {TIERS} from '../../../../src/engine/permissions/shell/step.js'
import * as variables from '../../../../src/engine/permissions/shell/variables.js'
import {createWorld} from '../../../support/world.mjs'
import {judgeIn, writeSampleProject} from '../support.mjs'

const PERMISSIONS = {deny: ['Bash(forbidden:*)', 'Read(./secrets/**)', 'Edit(./locked/**)'], allow: ['Edit(~/**)']}
const LINKS_TO_DOTFILES = {
  '.kube/config': 'kube',
  '.docker/config.json': 'docker',
  '.npmrc': 'npm',
  '.pypirc': 'pypi',
  '.netrc': 'net',
  '.git-credentials': 'git',
  '.pgpass': 'pg',
  '.cc/credentials.json': 'cc',
}

/** Each Map, Set and list that these modules export is a table. TOOLS is part of PROGRAMS. */
const tablesIn = (file, ...modules) =>
  modules
    .flatMap(Object.entries)
    .filter(([name, value]) => name !== 'TOOLS' && [Map, Set, Array].some((kind) => value instanceof kind))
    .map(([name, table]) => ({name, table, file}))

const TABLES = [
  ...tablesIn('programs.txt', {PROGRAMS, VERSION_ARGUMENTS}, tools),
  ...tablesIn('system.txt', accesses),
  ...tablesIn('git.txt', git, gitReading),
  ...tablesIn('variables.txt', variables),
  ...tablesIn('paths.txt', credentials, {PROTECTED_NAMES, START_UP_FILES}),
]
const FILES = fs.readdirSync(new URL('.', import.meta.url)).filter((name) => name.endsWith('.txt'))

function expand(line) {
  const [group, words] = /\{\{(.+?)\}\}/.exec(line) ?? []
  return group ? words.split(' ').flatMap((word) => expand(line.replace(group, () => word))) : [line]
}

function casesIn(file) {
  const setup = {mode: 'bypassPermissions', guard: 'on', rules: 'on'}
  const lines = fs.readFileSync(new URL(file, import.meta.url), 'utf8').split(/\r?\n/)
  return lines.flatMap((text, index) => {
    if (text.trim() === '' || text.startsWith('#')) return []
    const [, first, second, line] = /^(\S+) +(\S+) *(.*)$/.exec(text) ?? []
    const place = `${file}:${index + 1}`
    if (TIERS.includes(first) && line)
      return expand(line).map((each) => ({...setup, place, line: each, verdict: `${first} ${second}`}))
    if (!Object.hasOwn(setup, first)) throw new Error(`${place} is not a case. Write TIER DECISION LINE.`)
    setup[first] = second
    return []
  })
}

let world
beforeAll(() => {
  world = createWorld()
  writeSampleProject(world)
  for (const name of ['locked/b.txt', 'template/locked/b.txt', 'config/.env', '../outside.txt'])
    world.write(name, 'text\n')
  fs.symlinkSync('../secrets', world.path('template/link'))
  world.initGit()
  for (const [link, name] of Object.entries(LINKS_TO_DOTFILES)) {
    fs.mkdirSync(path.dirname(world.path(`~/${link}`)), {recursive: true})
    fs.symlinkSync(world.write(`~/dotfiles/${name}`, '{}'), world.path(`~/${link}`))
  }
  for (const name of credentials.NAMED_BY_VARIABLE) world.env[name] = world.path(`~/named-by/${name}`)
})
afterAll(() => world.remove())

/** Yields the cases that get another verdict than their own. Gates cache paths, so each call makes new ones. */
async function* failures(cases) {
  const judges = {}
  for (const {mode, guard, rules, place, line, verdict} of cases) {
    const env = {CC_CREDENTIAL_GUARD: guard === 'on' ? '1' : '0'}
    const setup = [mode, guard, rules].join()
    judges[setup] ??= judgeIn(world, {permissions: rules === 'on' ? PERMISSIONS : {}, mode, env})
    const {decision, reason, segments} = await judges[setup](line)
    const found = `${TIERS.findLast((tier) => segments.some((segment) => segment.tier === tier))} ${decision}`
    if (found !== verdict) yield `${place}: \`${line}\` is "${found}", not "${verdict}": ${reason}`
  }
}

function refill(table, rows) {
  if (Array.isArray(table)) return void table.splice(0, table.length, ...rows)
  table.clear()
  for (const row of rows)
    if (table instanceof Map) table.set(...row)
    else table.add(row)
}

/** Removes each row in turn, and returns those whose removal no case notices. */
async function untestedRows(table, cases) {
  const rows = [...table]
  const untested = []
  try {
    for (const row of rows) {
      const key = table instanceof Map ? row[0] : row
      refill(table, rows.toSpliced(rows.indexOf(row), 1))
      const words = String(key).match(/\w{2,}/g) ?? [key]
      const likely = cases.filter(({line}) => words.some((word) => line.includes(word)))
      // Cases that mention the row go first, only to save time.
      if ((await failures(new Set([...likely, ...cases])).next()).done) untested.push(String(key))
    }
  } finally {
    refill(table, rows)
  }
  return untested
}

test.for(FILES)('each case in %s gets its verdict', async (file) => {
  const wrong = []
  for await (const failure of failures(casesIn(file))) wrong.push(failure)
  expect(wrong).toEqual([])
})

test.for(TABLES)('each row of $name has a case that fails without it', async ({name, table, file}) => {
  const untested = await untestedRows(table, casesIn(file))
  const advice = `No case needs these rows of ${name}: ${untested.join(', ')}. For each, add a line such as
"guarded deny  wget -O locked/x https://example.test" to test/engine/permissions/tables/${file}, with a verdict that
the gate gives only when it has the row. If there is no such line, the row does nothing: delete it`
  expect(untested, advice).toEqual([])
})

test('a row that is added without a case is reported', async () => {
  const table = variables.HARMLESS_ASSIGNMENTS
  table.add('NEW=row')
  const untested = await untestedRows(table, casesIn('variables.txt')).finally(() => table.delete('NEW=row'))
  expect(untested).toEqual(['NEW=row'])
})

test('no program has two rows, of which one would be ignored', () => {
  const names = PROGRAM_ROWS.map(([name]) => name)
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([])
})
