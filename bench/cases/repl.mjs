import assert from 'node:assert/strict'
import {setTimeout as sleep} from 'node:timers/promises'
import {KEYS, startTerminal} from '../../test/support/terminal.mjs'

const MACROS = 1000
const PROMPTS = 500
const LONGEST_DRAFT = 50
/** Enough for ten of them to lie beyond the 99th percentile. */
const KEYSTROKES = 1000

/** Milliseconds until `wanted` is written, timed on the bytes so that the emulator and polling add nothing. */
function timeUntil(terminal, wanted, started = performance.now()) {
  const from = terminal.raw.length
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No "${wanted}" in:\n${terminal.text()}`)), 30_000)
    const check = () => {
      if (!terminal.raw.includes(wanted, from)) return
      resolve(performance.now() - started)
      clearTimeout(timer)
      terminal.child.stdout.off('data', check)
    }
    terminal.child.stdout.on('data', check)
  })
}

async function timeKey(terminal, key, wanted, pause = 50) {
  await sleep(pause)
  // A search of all that was ever written would be timed too.
  terminal.raw = ''
  const drawn = timeUntil(terminal, wanted)
  terminal.type(key)
  return drawn
}

async function start(world, flags) {
  const started = performance.now()
  const terminal = startTerminal(world, ['agent', ...flags])
  return {terminal, ms: await timeUntil(terminal, '? for keys', started)}
}

async function startAndLeave(world, flags) {
  const {terminal, ms} = await start(world, flags)
  await sleep(1000)
  const firstList = await timeKey(terminal, '/', '/help')
  terminal.type(KEYS.backspace, KEYS.ctrl('d'))
  await terminal.ended()
  return {ms, firstList}
}

const slowest = (times, share) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1]

/** The time of each of many keystrokes. The pauses vary from 10 to 50 ms, so as not to keep step with any timer. */
async function timeKeys(terminal) {
  const times = []
  let draft = ''
  terminal.type(KEYS.ctrl('u'))
  for (let n = 0; n < KEYSTROKES; n++) {
    // Every key that is sent is timed, so that no stall can hide behind one that is not.
    const isFull = draft.length === LONGEST_DRAFT
    const key = String.fromCharCode(97 + (n % 26))
    draft = isFull ? key : draft + key
    times.push(
      await timeKey(terminal, (isFull ? KEYS.ctrl('u') : '') + key, `❯ \x1b[39m${draft}`, 10 + ((n * 17) % 41)),
    )
  }
  return times
}

async function timeKeysInFlood(world) {
  const script = world.fake([{tools: [{name: 'run_shell', input: {command: 'seq -f "line %.0f of the log" 1e12'}}]}])
  const {terminal} = await start(world, [...script, '--permission-mode', 'bypassPermissions'])
  terminal.submit('go')
  await terminal.waitFor('│ line')
  const times = await timeKeys(terminal)
  const printed = () => Math.max(...[...terminal.screen().matchAll(/│ line (\d+) of/g)].map(([, n]) => Number(n)))
  const atEnd = printed()
  assert.ok(atEnd > 1e6, `The command printed only ${atEnd} lines`)
  await terminal.waitFor(() => printed() > atEnd)
  terminal.type(KEYS.escape)
  await terminal.waitFor('Interrupted')
  return times
}

export default async function (kit) {
  const [plain, heavy] = [kit.world(), kit.world()]
  for (const world of [plain, heavy]) {
    await kit.model(world)
    kit.repository(world, 2000)
  }
  for (let n = 0; n < MACROS; n++)
    heavy.write(`.claude/commands/macro-${n}.md`, `---\ndescription: Task number ${n}.\n---\nDo $ARGUMENTS`)
  const answers = Array.from({length: PROMPTS}, (_, n) => ({text: `Answer ${n}. ${'Some **words**. '.repeat(20)}`}))
  await heavy.cc(['agent', ...heavy.fake(answers)], {input: answers.map((_, n) => `Question ${n}\n`).join('')})

  const runs = await kit.rounds({
    node: () => kit.node(plain),
    plain: () => startAndLeave(plain, []),
    heavy: () => startAndLeave(heavy, ['--continue']),
  })

  const {terminal} = await start(heavy, ['--continue'])
  await terminal.waitFor(`Answer ${PROMPTS - 1}.`)
  const [keys, commands, paths] = [[], [], []]
  for (let n = 10; n < 40; n++) {
    terminal.type(KEYS.ctrl('u'), `word ${n}`)
    keys.push(await timeKey(terminal, 'x', `word ${n}x`))
    terminal.type(KEYS.ctrl('u'), `/macro-${n}`)
    commands.push(await timeKey(terminal, '7', `› /macro-${n}7`))
    terminal.type(KEYS.ctrl('u'), `@f${n}`)
    paths.push(await timeKey(terminal, '7', `› @${kit.fileName(n * 10 + 7)}`))
  }
  const [atRest, inFlood] = [await timeKeys(terminal), await timeKeysInFlood(plain)]
  const load = '1,000 macros and 1,000 messages'
  return [
    {work: 'REPL prompt ready', value: kit.multiples(runs.plain, runs.node), unit: '×', target: 8},
    {work: `REPL prompt ready, ${load}`, value: kit.multiples(runs.heavy, runs.node), unit: '×', target: 8},
    {work: `A keystroke, ${load}`, value: keys, unit: 'ms', target: 16},
    {work: `A keystroke at the 99th percentile, ${load}`, value: [slowest(atRest, 0.99)], unit: 'ms', target: 16},
    {work: 'The same while a command floods its output', value: [slowest(inFlood, 0.99)], unit: 'ms', target: 16},
    {
      work: `The first list of commands, ${load}`,
      value: runs.heavy.map(({firstList}) => firstList),
      unit: 'ms',
      target: 16,
    },
    {work: `Completing a command, ${load}`, value: commands, unit: 'ms', target: 16},
    {work: 'Completing an @path, 2,000 files', value: paths, unit: 'ms', target: 16},
  ]
}
