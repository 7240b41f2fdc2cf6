import {test as base, expect} from 'vitest'
import {startAnthropicServer} from './anthropic-server.mjs'
import {createWorld} from './world.mjs'

/** `world` is a place to run the CLI; asking for `model` as well points it at a strict scripted server. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's dependencies from this pattern
  world: async ({}, use) => {
    const world = createWorld()
    await use(world)
    world.remove()
  },
  model: async ({world}, use) => {
    const model = await startAnthropicServer()
    Object.assign(world.env, model.env)
    await use(model)
    model.close()
    expect(model.refusals, 'requests that the real API would refuse').toEqual([])
  },
})

/** A reply that calls one tool. */
export const call = (name, input = {}) => ({tools: [{name, input}]})
