// biome-ignore-all lint/suspicious/noTemplateCurlyInString: plugins write their variables so
import fs from 'node:fs'
import path from 'node:path'
import {manifestOf} from '../../../scripts/manifest.mjs'
import {ROOT} from '../../support/world.mjs'

/** Every npm run stays offline, and a plugin anywhere in the world finds a copy of oclif that is not the bundled one. */
export function offline(world) {
  Object.assign(world.env, {npm_config_registry: 'http://127.0.0.1:1', npm_config_offline: 'true'})
  const link = path.join(world.base, 'node_modules')
  if (!fs.existsSync(link)) fs.symlinkSync(fs.realpathSync(path.join(ROOT, 'node_modules')), link)
}

/** `commands` maps a file's name to the body of its class. Returns the plugin's folder. */
export async function writePlugin(world, name, commands, {esm = false, manifest = true, top = '', ...more} = {}) {
  offline(world)
  const root = path.join(world.base, 'sources', name)
  const oclif = {commands: './commands', ...more.oclif}
  world.write(`${root}/package.json`, {name, version: '1.0.0', type: esm ? 'module' : 'commonjs', ...more, oclif})
  const [head, exporting] = esm
    ? ["import {Args, Command, Flags} from '@oclif/core'", 'export default']
    : ["const {Args, Command, Flags} = require('@oclif/core')", 'exports.default =']
  for (const [file, body] of Object.entries(commands))
    world.write(`${root}/commands/${file}.js`, `${head}\n${top}\n${exporting} class extends Command {\n${body}\n}`)
  if (manifest) world.write(`${root}/oclif.manifest.json`, await manifestOf(root))
  return root
}

/** What `cc plugins link` records, without its cost. */
export function register(world, ...roots) {
  const plugins = roots.map((root) => ({name: path.basename(root), root, type: 'link'}))
  world.write('~/.cc/plugins/package.json', {oclif: {schema: 1, plugins}})
}

export const local = (run, slash = '{}') => `static slash = ${slash}; async run() { ${run} }`

/** A plugin with no commands: its `oclif` key, and its files by name. Returns its folder. */
export function writeParts(world, name, oclif, files = {}) {
  const root = path.join(world.base, 'sources', name)
  world.write(`${root}/package.json`, {name, version: '1.0.0', type: 'module', oclif})
  for (const [file, content] of Object.entries(files)) world.write(`${root}/${file}`, content)
  return root
}

/** A plugin in Claude Code's format, with a `/NAME-hi` command unless `files` are given. Returns its folder. */
export function writeClaudePlugin(world, name, files, manifest = {}, root = path.join(world.base, 'sources', name)) {
  world.write(`${root}/.claude-plugin/plugin.json`, {name, version: '1.0.0', ...manifest})
  for (const [file, content] of Object.entries(files ?? {[`commands/${name}-hi.md`]: `Hi from ${name}.`}))
    world.write(`${root}/${file}`, content)
  return root
}

/** A marketplace named team. A name in `plugins` is written as a plugin in it, and an object is listed as it is. */
export function writeMarketplace(world, plugins, root = path.join(world.base, 'market')) {
  const entries = plugins.map((each) => {
    if (typeof each !== 'string') return each
    writeClaudePlugin(world, each, undefined, {}, `${root}/plugins/${each}`)
    return {name: each, source: `./plugins/${each}`}
  })
  world.write(`${root}/.claude-plugin/marketplace.json`, {name: 'team', owner: {name: 'Team'}, plugins: entries})
  return root
}

/** Commits a folder, and returns its git URL. */
export function publish(world, root) {
  for (const args of ['init -q', 'add -A', 'commit -qm Change']) world.git('-C', root, ...args.split(' '))
  return `git+file://${root}`
}

export const slashNames = async (world, options) =>
  (await world.cc(['plugins', '--json'], options)).json
    .filter(({origin}) => origin !== 'shipped')
    .flatMap(({slashCommands}) => slashCommands)

export const BLOCKING_HOOKS = {
  hooks: {PreToolUse: [{matcher: 'Write', hooks: [{type: 'command', command: 'sh "${CLAUDE_PLUGIN_ROOT}/guard.sh"'}]}]},
}
export const GUARDED = {'hooks/hooks.json': BLOCKING_HOOKS, 'guard.sh': 'echo "Not today" >&2; exit 2'}

/** Whether a run that tries to write a file gets to. */
export async function canWrite(world, flags = []) {
  fs.rmSync(world.path('made.txt'), {force: true})
  const write = {tools: [{name: 'write_file', input: {file_path: 'made.txt', content: 'x'}}]}
  await world.agent('go', [...world.fake([write, {text: 'Done.'}, {text: 'Done.'}]), ...flags])
  return world.exists('made.txt')
}
