import fs from 'node:fs'
import os from 'node:os'
import {expect} from 'vitest'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {test} from '../../support/fixtures.mjs'
import {until} from '../../support/world.mjs'
import {projectOf, sh} from './disk.mjs'
import {settle} from './runs.mjs'

const FOLDERS = 100
const FILES = 100

test.skipIf(os.availableParallelism() < 2)(
  'a walk that shares a large tree with a second thread sees every kind of change',
  async ({world}) => {
    for (let folder = 0; folder < FOLDERS; folder++) {
      fs.mkdirSync(world.path(`d${folder}`))
      for (let file = 0; file < FILES; file++) fs.writeFileSync(world.path(`d${folder}/f${file}`), 'old')
    }
    await settle()
    const store = new Store(projectOf(world))
    const before = await store.locked(() => store.scan())
    sh(world, 'cp -p d99/f1 ../t; printf new > d99/f1; touch -r ../t d99/f1')
    sh(world, 'chmod 700 d98/f1; rm d97/f1; touch d96/made; rm d95/f1; ln -s f2 d95/f1; echo new > d0/f1')
    const expected = ['d0/f1', 'd95/f1', 'd96/made', 'd97/f1', 'd98/f1', 'd99/f1'].map((name) => world.path(name))

    // The walk is held at its first folder, so that the other thread gets ahead however busy the machine is.
    const {lstatSync} = fs
    let calls = 0
    fs.lstatSync = (file, options) => {
      if (file === world.path('d0')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300)
      calls++
      return lstatSync(file, options)
    }
    try {
      await until(async () => {
        calls = 0
        const after = await store.locked(() => store.scanner.scan(before.scope, before))
        expect(before.changesTo(after).map(({path}) => path)).toEqual(expected)
        return calls < (FOLDERS * FILES) / 2
      })
    } finally {
      fs.lstatSync = lstatSync
    }
  },
)
