import {spawnSync} from 'node:child_process'
import path from 'node:path'
import {expect} from 'vitest'
import {test} from '../support/fixtures.mjs'
import {ROOT} from '../support/world.mjs'

test.for([
  [
    'a circle of types',
    {'core/a.ts': "import type {B} from './b.js'", 'core/b.ts': "import type {A} from './a.js'"},
    'form a circle',
  ],
  ["the engine's insides", {'frontends/a.ts': "import {P} from '../engine/agent/pipeline.js'"}, 'inside the engine'],
  ['a late import that points up', {'engine/a.ts': "await import('../features/web/index.js')"}, 'engine is below'],
  ["another feature's insides", {'features/a/x.ts': "import {y} from '../b/y.js'"}, "that one's index.ts"],
  ['oclif in the engine', {'engine/a.ts': "import {Flags} from '@oclif/core'"}, 'only src/cli knows oclif'],
  ['process-wide state in a feature', {'features/a/x.ts': 'process.exitCode = 1'}, 'only a front end'],
])('the lint refuses %s', ([, files, message], {world}) => {
  for (const [name, text] of Object.entries(files)) world.write(`src/${name}`, text)
  const options = {cwd: world.dir, env: world.env, encoding: 'utf8'}
  const lint = spawnSync(process.execPath, [path.join(ROOT, 'scripts/check-imports.mjs')], options)
  expect(lint.status).toBe(1)
  expect(lint.stderr).toContain(message)
})
