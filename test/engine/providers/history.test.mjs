import fc from 'fast-check'
import {expect, test} from 'vitest'
import {historyEncoder, requestBody} from '../../../src/engine/providers/wires/body.ts'

test('a history that grows, is rewound or has a message replaced is always encoded as it stands', () => {
  const step = fc.record({keep: fc.nat(300), add: fc.nat(150), replace: fc.nat(400)})
  const property = fc.property(fc.array(step, {maxLength: 8}), (steps) => {
    const encode = historyEncoder((message) => [message])
    let serial = 0
    let messages = []
    for (const {keep, add, replace} of steps) {
      messages = [...messages.slice(0, keep), ...Array.from({length: add + 1}, () => ({n: serial++}))]
      if (replace < messages.length) messages[replace] = {n: serial++}
      expect(JSON.parse(requestBody({model: 'm'}, {messages: encode(messages)})).messages).toEqual(messages)
    }
  })
  fc.assert(property, {seed: 1})
})
