import fs from 'node:fs'
import {Project} from '../../../src/config/project.js'
import {createGate} from '../../../src/engine/permissions/gate.js'
import {Registry} from '../../../src/engine/registry.ts'
import {FEATURES} from '../../../src/features/index.ts'
import {describeHost} from '../../../src/platform/host.js'
import {ROOT} from '../../support/world.mjs'

/** The project that the cases speak of. */
export function writeSampleProject(world) {
  for (const name of ['src/a.js', 'secrets/k.txt', '.env', '.env.example']) world.write(name, `needle in ${name}\n`)
  fs.symlinkSync('secrets', world.path('shortcut'))
}

function effectOf(world, tool, input) {
  if (tool === 'run_shell') return {kind: 'exec', command: input}
  if (tool === 'web_fetch') return {kind: 'fetch', url: input}
  if (tool === 'spawn_sub_agent') return {kind: 'agent', type: input}
  return {kind: tool === 'read_file' ? 'read' : 'write', path: world.path(input)}
}

/** The gate alone, in this process. It runs nothing. */
export function gateIn(world, {permissions = {}, mode = 'default', settings = {}, env = {}, ...options} = {}) {
  const host = describeHost({...world.env, ...env}, ROOT, '0')
  const project = new Project(
    host,
    {cwd: world.dir, settings: JSON.stringify({permissions, ...settings})},
    new Registry(FEATURES),
  )
  const defaults = {permissionMode: mode, interactive: true, sandboxed: false, canRestore: () => true, warn() {}}
  return createGate(project, {...defaults, ...options})
}

/** A function that gives that gate's verdict on one input. */
export function judgeIn(world, options) {
  const gate = gateIn(world, options)
  return (input, tool = 'run_shell', scope = undefined) =>
    gate.judge({tool, input: {}, effects: [effectOf(world, tool, input)]}, scope)
}
