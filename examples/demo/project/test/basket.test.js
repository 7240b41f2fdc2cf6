import assert from 'node:assert/strict'
import {test} from 'node:test'
import {total} from '../src/basket.js'

test('takes the discount off', () => {
  assert.equal(total([{cents: 1000, quantity: 1}], 10), 900)
})

test('counts each item as often as it was ordered', () => {
  assert.equal(total([{cents: 250, quantity: 3}]), 750)
})
