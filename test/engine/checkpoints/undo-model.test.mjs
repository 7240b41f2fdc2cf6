// Every write is a line that occurs once. The model is the set of lines that others wrote, and where they must be.
import fs from 'node:fs'
import fc from 'fast-check'
import {expect, test} from 'vitest'
import {createWorld} from '../../support/world.mjs'
import {pictureOf, sh} from './disk.mjs'
import {gitPictureOf, runIn, settle} from './runs.mjs'

const FILES = ['a', 'b', 'app/x', 'app/up/p', 'app/up/q', 'srv/x', 'srv/up/p', 'n.log', 'out/o']
const PLACES = ['a', 'b', 'c', 'app', 'app', 'srv', 'app/up', 'n.log', 'm.log', 'out']
const RULES = ['*.log', '/app/up/', 'out/', 'srv', 'b', '!n.log']
const GIT = [
  'add -A',
  'stash',
  'stash pop',
  'checkout other',
  'checkout main',
  'commit -am work',
  'reset --hard',
  'merge other',
  'rebase other',
]

const agentKinds = ['write', 'append', 'append', 'move', 'move', 'remove', 'ignore', 'git', 'git']
const operationOf = (kinds) =>
  fc.record({
    kind: fc.constantFrom(...kinds),
    file: fc.constantFrom(...FILES),
    from: fc.constantFrom(...PLACES),
    to: fc.constantFrom(...PLACES),
    rule: fc.constantFrom(...RULES),
    git: fc.constantFrom(...GIT),
    isDuringCall: fc.boolean(),
  })

/** The agent removes and overwrites only what checkpoints cover, since the rest is documented not to come back. */
function commandFor({kind, file, from, to, rule, git}, line) {
  const uncovered = (place) => `git ls-files -oi --exclude-standard --directory -- ${place} | grep -q .`
  return {
    append: `mkdir -p $(dirname ${file}) && echo ${line} >> ${file}`,
    move: `[ -e ${to} ] || mv ${from} ${to}`,
    remove: `${uncovered(from)} || git check-ignore -q ${from} || rm -r ${from}`,
    ignore: `echo '${rule}' >> .gitignore`,
    git: `git ${git}`,
  }[kind]
}

const linesIn = (world) => new Set(Object.values(pictureOf(world.dir)).flatMap((text) => text.match(/\w+-\d+/g) ?? []))

function append(world, file, line) {
  try {
    const old = world.exists(file) ? world.read(file) : ''
    world.write(file, `${old}${line}\n`)
  } catch {
    // A file is in the folder's place.
  }
}

async function play(operations, check) {
  const world = createWorld()
  try {
    world.write('.gitignore', '*.log\n/app/up/\nout/\n')
    for (const [index, file] of ['a', 'b', 'app/x', 'app/up/p', 'n.log', 'out/o'].entries())
      world.write(file, `start-${index}\n`)
    sh(
      world,
      `git init -q --template= -b main; git add .; git commit -qm base; git checkout -qb other; echo other > a
      git commit -qam other; git checkout -q main; echo main >> a; git commit -qam main
      echo stashed >> app/x; git stash -q; echo start-9 >> b`,
    )
    await settle()
    const start = {files: pictureOf(world.dir), git: gitPictureOf(world)}
    const [agent, second] = [runIn(world), runIn(world)]
    const mustStay = linesIn(world)
    const byOthers = async ({kind, file}, index) => {
      const line = `${kind}-${index}`
      if (kind === 'second') await second.shell(commandFor({kind: 'append', file}, line))
      else append(world, file, line)
      if (linesIn(world).has(line)) mustStay.add(line)
      await settle()
    }
    for (let index = 0; index < operations.length; index++) {
      const [operation, next] = operations.slice(index)
      const {kind, file} = operation
      if (kind === 'user' || kind === 'second') await byOthers(operation, index)
      else if (kind === 'write')
        await agent.checkpoints.guard(
          {label: file, effects: [{kind: 'write', path: world.path(file)}], warn() {}},
          async () => append(world, file, `agent-${index}`),
        )
      else {
        const overlaps = kind === 'append' && next?.kind === 'second' && next.isDuringCall
        await agent.shell(commandFor(operation, `agent-${index}`), overlaps ? () => byOthers(next, ++index) : undefined)
      }
    }
    const present = linesIn(world)
    const report = await agent.rollBack()
    check({world, start, mustStay, present, report})
  } finally {
    world.remove()
  }
}

const settings = {seed: Number(process.env.SEED ?? 15), numRuns: Number(process.env.RUNS ?? 8)}
const sequencesOf = (kinds) => fc.array(operationOf(kinds), {minLength: 2, maxLength: 10, size: 'max'})

test('after an undo, every line that the agent did not write is still in the tree', {timeout: 600_000}, async () => {
  const kinds = [...agentKinds, 'user', 'user', 'user', 'second', 'second', 'second']
  const property = fc.asyncProperty(sequencesOf(kinds), (operations) =>
    play(operations, ({world, mustStay, present, report}) => {
      const lines = linesIn(world)
      // A line that the agent took out of a file which somebody then saved again stays out, and that file is named.
      const isExcused = (line) => !present.has(line) && report.skipped.length > 0
      expect([...mustStay].filter((line) => !lines.has(line) && !isExcused(line))).toEqual([])
    }),
  )
  await fc.assert(property, settings)
})

test('an undo of an agent that worked alone leaves no difference unnamed', {timeout: 600_000}, async () => {
  const property = fc.asyncProperty(sequencesOf(agentKinds), (operations) =>
    play(operations, ({world, start, report}) => {
      const files = pictureOf(world.dir)
      const named = [...report.skipped, ...report.left.map(({path}) => path)]
      const isNamed = (file) => named.some((name) => `${file}/`.startsWith(`${name}/`) || name.startsWith(`${file}/`))
      const wasMovedAside = report.left.some(({why}) => why.includes('cannot go back'))
      const differing = Object.keys({...start.files, ...files}).filter((file) => files[file] !== start.files[file])
      if (!wasMovedAside) expect(differing.filter((file) => !isNamed(file))).toEqual([])
      if (named.length === 0 && !/stay/.test(report.git.join())) expect(gitPictureOf(world)).toEqual(start.git)
      expect(fs.existsSync(world.path('.git/index.lock'))).toBe(false)
    }),
  )
  await fc.assert(property, settings)
})
