// Holds the shape of the source: imports point down, form no circle, and enter the engine and features by their doors.
import fs from 'node:fs'
import path from 'node:path'

const LAYERS = [
  ['main.ts', 'index.ts'],
  ['library'],
  ['commands', 'cli'],
  ['frontends'],
  ['features'],
  ['engine'],
  ['config'],
  ['platform'],
  ['core'],
  ['plugin-api.ts', 'plugin'],
]
const ENGINE_DOOR = /^src\/engine\/(conversation|registry|setup|open|[^/]+\/index)\.ts$/
const OCLIF_USERS = ['main.ts', 'cli']
/** Several conversations may share one process, whose owner decides about these. */
const PROCESS_WIDE = /\bprocess\.(chdir|exit|exitCode|on|once|stdin|stdout|stderr)\b|\bprocess\.env\.\w+ =[^=]/
const OWN_PROCESS = ['src/engine/sandbox/helper.ts']

const sourcesUnder = (folder) =>
  fs.readdirSync(folder, {recursive: true}).flatMap((name) => (name.endsWith('.ts') ? path.join(folder, name) : []))
const topOf = (file) => file.split('/')[1]
const layerOf = (file) => LAYERS.findIndex((layer) => layer.includes(topOf(file)))
const featureOf = (file) => /^src\/features\/([^/]+)\//.exec(file)?.[1]
const resolve = (file, specifier) => path.join(path.dirname(file), specifier).replace(/\.js$/, '.ts')

/** Static, dynamic and type-only alike. */
const specifiersOf = (text) =>
  [...text.matchAll(/(?:^import |^(?:import|export|\})[^'`\n]*\bfrom |\bimport\()'([^']+)'/gm)].map((match) => match[1])

function packageFault(file, name) {
  if (topOf(file) === 'core' && /^node:(fs|child_process|https?|net)/.test(name)) return 'core does no I/O'
  if (name.startsWith('@oclif/') && !OCLIF_USERS.includes(topOf(file))) return 'only src/cli knows oclif'
}

function fileFault(file, target) {
  if (layerOf(target) < layerOf(file)) return `${topOf(file)} is below ${topOf(target)}`
  if (topOf(target) === 'engine' && topOf(file) !== 'engine' && !ENGINE_DOOR.test(target))
    return "that is inside the engine; use the Conversation, or the part's index.ts"
  const [from, to] = [featureOf(file), featureOf(target)]
  if (from && topOf(target) === 'features' && to !== from && target !== `src/features/${to}/index.ts`)
    return "a feature reaches another only through that one's index.ts"
}

function circlesIn(graph) {
  const circles = []
  const finished = new Set()
  const visit = (file, trail) => {
    if (trail.includes(file)) return circles.push([...trail.slice(trail.indexOf(file)), file])
    if (finished.has(file)) return
    for (const target of graph.get(file) ?? []) visit(target, [...trail, file])
    finished.add(file)
  }
  for (const file of graph.keys()) visit(file, [])
  return circles
}

const faults = []
const graph = new Map()
for (const file of sourcesUnder('src')) {
  const text = fs.readFileSync(file, 'utf8')
  graph.set(file, new Set())
  if (layerOf(file) < 0) faults.push(`${file}: "${topOf(file)}" is in no layer of scripts/check-imports.mjs`)
  const touched = ['engine', 'features', 'config'].includes(topOf(file)) && PROCESS_WIDE.exec(text)
  if (touched && !OWN_PROCESS.includes(file)) faults.push(`${file}: only a front end may use ${touched[0]}`)
  for (const specifier of specifiersOf(text)) {
    const target = specifier.startsWith('.') && resolve(file, specifier)
    const fault = target ? fileFault(file, target) : packageFault(file, specifier)
    if (fault) faults.push(`${file}: may not import ${specifier}, since ${fault}`)
    if (target) graph.get(file).add(target)
  }
}
for (const circle of circlesIn(graph)) faults.push(`These imports form a circle: ${circle.join(' → ')}`)

for (const plugin of fs.existsSync('plugins') ? fs.readdirSync('plugins') : []) {
  const folder = path.join('plugins', plugin, 'src')
  for (const file of sourcesUnder(folder))
    for (const specifier of specifiersOf(fs.readFileSync(file, 'utf8')))
      if (specifier.startsWith('.') && !resolve(file, specifier).startsWith(folder))
        faults.push(`${file}: a plugin may use only cc-agent/plugin, not ${specifier}`)
}

for (const fault of faults) console.error(fault)
process.exitCode = faults.length > 0 ? 1 : 0
