// Builds the CLI and the first-party plugins. With --check, a stale generated file is an error, not rewritten.
import fs from 'node:fs'
import path from 'node:path'
import {fileURLToPath} from 'node:url'
import {bundleCli, bundlePlugin} from './bundle.mjs'
import {finishLibrary} from './library.mjs'
import {writeLicenses} from './licenses.mjs'
import {manifestOf, ownManifest} from './manifest.mjs'
import {commandReference, slashReference} from './reference.mjs'
import {loadSettings, settingsPage} from './settings-reference.mjs'
import {withToolTable} from './tool-table.mjs'

const root = fileURLToPath(new URL('..', import.meta.url))
const checkOnly = process.argv.includes('--check')

function keepCurrent(file, text) {
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === text) return
  if (!checkOnly) return fs.writeFileSync(file, text)
  console.error(`${path.relative(root, file)} is stale. Run "npm run build" and commit it.`)
  process.exitCode = 1
}

const pluginsFolder = path.join(root, 'plugins')
const plugins = fs.existsSync(pluginsFolder)
  ? fs.readdirSync(pluginsFolder).map((n) => path.join(pluginsFolder, n))
  : []
const bundled = await Promise.all([bundleCli(root), ...plugins.map(bundlePlugin)])
writeLicenses(root, bundled.flat())
const folders = [root, ...plugins]
const manifests = await Promise.all([ownManifest(root), ...plugins.map((folder) => manifestOf(folder))])
for (const [index, folder] of folders.entries()) keepCurrent(path.join(folder, 'oclif.manifest.json'), manifests[index])
keepCurrent(path.join(root, 'docs', 'commands.md'), commandReference(manifests))
keepCurrent(path.join(root, 'docs', 'slash-reference.md'), slashReference(root))
const {definitions, settingsSchema, Registry, FEATURES, flagsByOption} = await loadSettings(root)
finishLibrary(root, flagsByOption())
const settingsDoc = path.join(root, 'docs', 'settings.md')
keepCurrent(settingsDoc, settingsPage(fs.readFileSync(settingsDoc, 'utf8'), definitions))
keepCurrent(path.join(root, 'settings.schema.json'), `${JSON.stringify(settingsSchema(definitions), null, 2)}\n`)
const toolsDoc = path.join(root, 'docs', 'tools.md')
keepCurrent(toolsDoc, withToolTable(fs.readFileSync(toolsDoc, 'utf8'), new Registry(FEATURES).tools))
