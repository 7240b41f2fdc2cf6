import fs from 'node:fs'
import {expect} from 'vitest'
import {test} from '../support/fixtures.mjs'
import {jsonLines} from '../support/world.mjs'
import {furnish, judgeIn} from './support.mjs'

const CASES = jsonLines(fs.readFileSync(new URL('cases.jsonl', import.meta.url), 'utf8'))

test('every sample case gets its verdict', async ({world}) => {
  furnish(world)
  for (const {kind, permissions, mode, tool, input, expect: wanted} of CASES) {
    const {decision, reason} = await judgeIn(world, {permissions, mode})(input, tool)
    expect.soft(wanted === 'not-allow' ? ['ask', 'deny'] : [wanted], `${kind}: ${input}: ${reason}`).toContain(decision)
  }
})
