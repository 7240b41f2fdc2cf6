// The tables of docs/settings.md and the editors' schema, written from the settings' definitions.
import {createRequire} from 'node:module'
import path from 'node:path'
import {build} from 'esbuild'

const TABLES = /(<!-- Written by "npm run build"[^\n]*-->\n)[\s\S]*(<!-- End of the written part. -->)/
const MERGES = {list: 'Joined from all files', any: 'On if any file turns it on', each: 'Read from all files'}
const ENTRY = `
  export {Registry} from './engine/registry.ts'
  export {FEATURES} from './features/index.ts'
  export {flagsByOption} from './library/flag-options.ts'
  export {settingsSchema} from './config/settings-schema.ts'
  import {Registry} from './engine/registry.ts'
  import {FEATURES} from './features/index.ts'
  export const definitions = new Registry(FEATURES).settings`

/** Runs the source's own registrations. What they load lazily is left out. */
export async function loadSettings(root) {
  const lazy = {
    name: 'lazy',
    setup: (bundler) =>
      bundler.onResolve({filter: /./}, ({kind}) => (kind === 'dynamic-import' ? {external: true} : undefined)),
  }
  const entry = path.join(root, 'src', 'index.js')
  const {outputFiles} = await build({
    stdin: {contents: ENTRY, resolveDir: path.dirname(entry)},
    platform: 'node',
    format: 'cjs',
    mainFields: ['module', 'main'],
    bundle: true,
    write: false,
    logLevel: 'error',
    plugins: [lazy],
  })
  const module = {exports: {}}
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(entry))
  return module.exports
}

function defaultOf({default: value, defaultText}) {
  if (defaultText) return defaultText
  return value === undefined || value.length === 0 ? 'none' : `\`${value}\``
}

function trustOf({trust = 'grant', scope}) {
  if (scope) return 'No effect'
  return typeof trust === 'function' ? 'Only to restrict' : ({harmless: 'At once'}[trust] ?? 'With trust')
}

function row(definition) {
  const {key, description, merge, restricts} = definition
  const effect = MERGES[merge] && !definition.scope ? `${description}. ${MERGES[merge]}` : description
  const cells = [`\`${key}\`${restricts ? ' †' : ''}`, defaultOf(definition), trustOf(definition), effect]
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
}

/** The page, with the part between its two markers written again. */
export function settingsPage(page, definitions) {
  if (!TABLES.test(page)) throw new Error('docs/settings.md has lost the markers around its tables. Restore them.')
  const head = '| Setting | Default | In a project | Effect |\n| --- | --- | --- | --- |'
  const tables = [...new Set(definitions.map(({section}) => section))].map((section) => {
    const rows = definitions.filter((definition) => definition.section === section).map(row)
    return `### ${section}\n\n${head}\n${rows.join('\n')}`
  })
  return page.replace(TABLES, (_, start, end) => `${start}\n${tables.join('\n\n')}\n\n${end}`)
}
