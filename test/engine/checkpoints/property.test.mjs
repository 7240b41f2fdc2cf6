import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import {expect, test} from 'vitest'
import {createCheckpointer} from '../../../src/engine/checkpoints/checkpointer.ts'
import {restore} from '../../../src/engine/checkpoints/restore.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {createWorld} from '../../support/world.mjs'
import {pictureOf, projectOf} from './disk.mjs'

const name = fc.constantFrom('a', 'a', 'b', 'b', 'c d', '-rf', 'new\nline', '数据', '*', '...', '__proto__', 'q"\\')
const place = fc.array(name, {minLength: 1, maxLength: 3}).map((names) => names.join('/'))
const operation = fc.record({
  kind: fc.constantFrom('write', 'write', 'delete', 'shell write', 'remove', 'link', 'chmod', 'mkdir', 'rename'),
  place,
  other: place,
  bytes: fc.uint8Array({maxLength: 3}),
  mode: fc.constantFrom(0o700, 0o755, 0o750),
})

function perform({kind, bytes, mode}, file, other) {
  const makeParent = () => fs.mkdirSync(path.dirname(file), {recursive: true})
  try {
    if (kind === 'delete') fs.unlinkSync(file)
    else if (kind === 'remove') fs.rmSync(file, {recursive: true})
    else if (kind === 'chmod') fs.chmodSync(file, mode)
    else if (kind === 'rename') fs.renameSync(file, other)
    else if (kind === 'mkdir') fs.mkdirSync(file, {recursive: true})
    else {
      makeParent()
      if (kind === 'link') fs.symlinkSync(other, file)
      else fs.writeFileSync(file, bytes)
    }
  } catch {
    // An operation that cannot be done is a call that failed, which must restore as well.
  }
}

test('any sequence of file operations restores to identical bytes, at every checkpoint and by undo', async () => {
  const property = fc.asyncProperty(fc.array(operation, {minLength: 8, maxLength: 20}), async (operations) => {
    const world = createWorld()
    try {
      const checkpoints = createCheckpointer(projectOf(world), {checkpoint: true})
      const pictures = []
      for (const step of operations) {
        const file = world.path(step.place)
        const effect = ['write', 'delete'].includes(step.kind)
          ? {kind: step.kind, path: file}
          : {kind: 'exec', command: ''}
        pictures.push(pictureOf(world.dir))
        const warn = (text) => expect(text).toMatch(/^Not covered/)
        await checkpoints.guard({label: step.kind, effects: [effect], warn}, async () =>
          perform(step, file, world.path(step.other)),
        )
      }
      pictures.push(pictureOf(world.dir))
      expect((await checkpoints.undoRun()).skipped).toEqual([])
      expect(pictureOf(world.dir)).toEqual({})

      const store = new Store(projectOf(world))
      const ids = store.journal.load().checkpoints.map(({id}) => id)
      for (const index of [...ids.keys()].sort((a, b) => ((a * 7) % 5) - ((b * 7) % 5))) {
        expect((await restore(store, ids[index])).failures).toEqual([])
        expect(pictureOf(world.dir)).toEqual(pictures[index])
      }
    } finally {
      world.remove()
    }
  })
  await fc.assert(property, {seed: Number(process.env.SEED ?? 6), numRuns: Number(process.env.RUNS ?? 40)})
})
