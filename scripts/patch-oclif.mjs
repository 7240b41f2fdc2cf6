// The changes to our bundled copy of oclif, and the check that they and src/cli/oclif-workarounds.ts still fit it.
import fs from 'node:fs'
import path from 'node:path'

const PATCHES = [
  // It reads its own package.json from a place that a bundle does not have. npm checks "engines" anyway.
  {file: 'index.js', find: '\ncheckNodeVersion();', replace: ''},
  // The first use of a locale loads ICU's collation data, which takes a tenth of a start.
  {file: 'config/plugin.js', find: 'a.id.localeCompare(b.id)', replace: 'Number(a.id > b.id) - Number(a.id < b.id)'},
]

/** What src/cli/oclif-workarounds.ts relies on and oclif does not promise, so that the compiler cannot check it. */
const RELIED_ON = {
  'config/plugin.js': [
    'this.manifest = await this._manifest();',
    'this.commandIDs = Object.keys(manifest.commands);',
    'this.hasManifest = true;',
    "this.type === 'link' && !this.parent",
    'load: async () => this.findCommand(id, { must: true })',
  ],
  'config/config.js': [
    "this.scopedEnvVar('CACHE_DIR')",
    "this.scopedEnvVar('CONFIG_DIR')",
    "this.scopedEnvVar('DATA_DIR')",
    'await command.run(argv, this)',
  ],
  'command.js': ['async _run() {', 'jsonEnabled() {', 'logJson(json) {', 'async parse(options, argv = this.argv) {'],
  'parser/parse.js': ['arg.ignoreStdin'],
}

/** How TypeScript compiles an import. It then always writes the name with a member, as `name_1.member`. */
const IMPORT = /^(?:const|var) (\w+_\d+) = ((?:__import\w+\()?require\("[^"]+"\)\)?);$/gm

/**
 * oclif requires all of itself and some thirty packages at once: templates, globs, spinners, colours.
 * A run uses a few, so each of those `require` calls is made at its first use.
 */
function deferred(text) {
  let result = text
  for (const [line, name, load] of text.matchAll(IMPORT)) {
    if (new RegExp(`\\b${name}\\b(?!\\.)`).test(text.replace(line, ''))) continue
    result = result.replaceAll(new RegExp(`\\b${name}\\.`, 'g'), `(${name} ??= ${load}).`).replace(line, `var ${name};`)
  }
  return result
}

/** What no longer fits the oclif that is installed under `root`, a sentence each. */
export function oclifMismatches(root) {
  const read = (...parts) => fs.readFileSync(path.join(root, ...parts), 'utf8')
  const source = (file) => read('node_modules/@oclif/core/lib', file)
  const versions = Object.entries(JSON.parse(read('package.json')).dependencies)
    .filter(([name]) => name.startsWith('@oclif/'))
    .map(([name, pinned]) => [name, pinned, JSON.parse(read('node_modules', name, 'package.json')).version])
  const expected = [
    ...PATCHES,
    ...Object.entries(RELIED_ON).flatMap(([file, texts]) => texts.map((find) => ({file, find}))),
  ]
  const config = source('config/config.js')
  return [
    ...versions
      .filter(([, pinned, installed]) => pinned !== installed)
      .map(([name, pinned, installed]) => `${name} ${installed} is installed, but package.json says ${pinned}.`),
    ...expected
      .filter(({file, find}) => !source(file).includes(find))
      .map(({file, find}) => `@oclif/core's ${file} no longer holds: ${find.trim()}`),
    ...(deferred(config) === config ? ["@oclif/core's imports can no longer be deferred."] : []),
  ]
}

export const patchOclif = (root) => ({
  name: 'patch-oclif',
  setup(bundler) {
    const mismatches = oclifMismatches(root)
    if (mismatches.length > 0)
      throw new Error([...mismatches, 'Pin oclif exactly, and fit scripts/patch-oclif.mjs to that version.'].join('\n'))
    bundler.onLoad({filter: /node_modules.@oclif.core.lib.*\.js$/}, ({path: file}) => {
      const patches = PATCHES.filter((patch) => file.endsWith(path.join('lib', patch.file)))
      const text = fs.readFileSync(file, 'utf8')
      return {contents: deferred(patches.reduce((result, {find, replace}) => result.replace(find, replace), text))}
    })
  },
})
