import assert from 'node:assert/strict'
import {jsonLines} from '../../test/support/world.mjs'
import {ourAgent, play} from '../agents.mjs'

const MESSAGES = 10_000

export default async function (kit) {
  const world = kit.world()
  const model = await kit.model(world)
  await play(kit, world, model, ourAgent())
  const log = kit.sessionLog(world)
  const entries = jsonLines(world.read(log))
  const [prompt, reply] = entries.filter(({type}) => type === 'message')
  for (let n = 0; n < MESSAGES; n++) {
    const like = n % 2 === 0 ? prompt : reply
    const content = [{type: 'text', text: `Message ${n}. ${'Words of the usual kind. '.repeat(6)}`}]
    entries.push({...like, id: `m${n}`, parent: entries.at(-1).id, message: {...like.message, content}})
  }
  const text = entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')
  const {resumed} = await kit.rounds({
    resumed() {
      world.write(log, text)
      return play(kit, world, model, ourAgent('--continue'))
    },
  })
  for (const {last} of resumed) assert.ok(last.includes(`Message ${MESSAGES - 1}.`))
  return [{work: 'Resuming 10,000 messages, to the answer', value: resumed.map(({ms}) => ms), unit: 'ms', target: 500}]
}
