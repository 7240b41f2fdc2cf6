import assert from 'node:assert/strict'
import {createRequire} from 'node:module'
import path from 'node:path'
import {build} from 'esbuild'
import {ROOT} from '../../test/support/world.mjs'

const VERDICTS_A_ROUND = 200
const ENTRY = `
  export {openProject} from './src/engine/open.ts'
  export {Registry} from './src/engine/registry.ts'
  export {FEATURES} from './src/features/index.ts'
  export {createGate} from './src/engine/permissions/gate.ts'
  export {describeHost} from './src/platform/host.ts'`

/** The gate is no public export, so it is bundled from its sources. */
async function loadGate(world) {
  const outfile = path.join(world.base, 'gate.cjs')
  const stdin = {contents: ENTRY, resolveDir: ROOT}
  await build({stdin, outfile, bundle: true, platform: 'node', mainFields: ['module', 'main'], logLevel: 'error'})
  return createRequire(import.meta.url)(outfile)
}

export default async function (kit) {
  const world = kit.world()
  kit.repository(world, 100)
  const numbered = (count, rule) => Array.from({length: count}, (_, n) => rule(n))
  const permissions = {
    deny: [...numbered(200, (n) => `Bash(tool${n} push:*)`), ...numbered(200, (n) => `Read(./private${n}/**)`)],
    ask: numbered(100, (n) => `Edit(**/*.gen${n}.ts)`),
    allow: [...numbered(499, (n) => `Bash(npm run task${n}:*)`), 'Bash(npm test:*)'],
  }
  const {openProject, Registry, FEATURES, createGate, describeHost} = await loadGate(world)
  const project = openProject(
    {host: describeHost(world.env, ROOT, '0'), registry: new Registry(FEATURES)},
    {
      cwd: world.dir,
      settings: JSON.stringify({permissions}),
    },
  )
  const gate = createGate(project, {sandboxed: false, canRestore: () => true, warn: assert.fail})

  const timed = (tool, effect) => async () => {
    const started = performance.now()
    for (let n = 0; n < VERDICTS_A_ROUND; n++)
      assert.equal((await gate.judge({tool, input: {}, effects: [effect]})).decision, 'allow')
    return (performance.now() - started) / VERDICTS_A_ROUND
  }
  const {line, edit} = await kit.rounds({
    line: timed('run_shell', {kind: 'exec', command: 'cd src && npm test 2>&1 | tail -20'}),
    edit: timed('edit_file', {kind: 'write', path: world.path(kit.fileName(1))}),
  })
  return [
    {work: 'A verdict on a line of three commands, 1,000 rules', value: line, unit: 'ms', target: 1},
    {work: 'A verdict on an edit, 1,000 rules', value: edit, unit: 'ms', target: 1},
  ]
}
