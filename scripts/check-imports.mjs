// Holds the direction of imports: down this list only, and no cycle between the folders of one row.
import fs from 'node:fs'
import path from 'node:path'
import {filesUnder} from './bundle.mjs'

const ROWS = [
  ['main.ts', 'commands'],
  ['cli'],
  ['repl', 'headless', 'acp', 'doctor'],
  ['slash'],
  ['workflows'],
  ['runtime'],
  ['agent'],
  ['providers', 'tools', 'permissions', 'hooks', 'sandbox', 'checkpoints'],
  ['sessions', 'context', 'memory', 'skills', 'cost', 'mcp', 'plugins'],
  ['config'],
  ['platform'],
  ['plugin-api.ts'],
  ['core'],
]

const rowOf = (part) => ROWS.findIndex((row) => row.includes(part))
const partOf = (file) => path.relative('src', file).split(path.sep)[0].replace(/\.js$/, '.ts')
const importsOf = (file) =>
  [...fs.readFileSync(file, 'utf8').matchAll(/(?:^import |^[^'`\n]*\bfrom |\bimport\()'([^']+)'/gm)].map((m) => m[1])

const faults = []
const sideways = new Map(ROWS.flat().map((part) => [part, new Set()]))

for (const file of filesUnder('src', '.ts')) {
  const from = partOf(file)
  if (rowOf(from) < 0) faults.push(`${file}: "${from}" is in no row of scripts/check-imports.mjs`)
  for (const specifier of importsOf(file)) {
    if (from === 'core' && /^node:(fs|child_process|https?|net)/.test(specifier))
      faults.push(`${file}: core does no I/O, but imports ${specifier}`)
    if (!specifier.startsWith('.')) continue
    const to = partOf(path.join(path.dirname(file), specifier))
    if (rowOf(to) < rowOf(from)) faults.push(`${file}: ${from} may not import ${to}`)
    else if (to !== from && rowOf(to) === rowOf(from)) sideways.get(from)?.add(to)
  }
}

const reaches = (from, goal, seen = new Set()) =>
  [...sideways.get(from)].some((next) => next === goal || (!seen.has(next) && reaches(next, goal, seen.add(next))))
for (const part of sideways.keys()) if (reaches(part, part)) faults.push(`${part} is part of a cycle inside its row`)

const pluginSources = fs.existsSync('plugins')
  ? fs.readdirSync('plugins').map((n) => path.join('plugins', n, 'src'))
  : []
for (const folder of pluginSources)
  for (const file of filesUnder(folder, '.ts'))
    for (const specifier of importsOf(file).filter((name) => name.startsWith('.')))
      if (!path.join(path.dirname(file), specifier).startsWith(folder))
        faults.push(`${file}: a plugin may use only cc-agent/plugin, not ${specifier}`)

for (const fault of faults) console.error(fault)
process.exitCode = faults.length > 0 ? 1 : 0
