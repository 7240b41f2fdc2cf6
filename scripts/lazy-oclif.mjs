// oclif requires all of itself and some thirty packages at once: templates, globs, spinners, colours.
// A run uses a few, so in our bundled copy each of those `require` calls is made at its first use.
import fs from 'node:fs'

/** How TypeScript compiles an import. It then always writes the name with a member, as `name_1.member`. */
const IMPORT = /^(?:const|var) (\w+_\d+) = ((?:__import\w+\()?require\("[^"]+"\)\)?);$/gm

function deferred(text) {
  let result = text
  for (const [line, name, load] of text.matchAll(IMPORT)) {
    if (new RegExp(`\\b${name}\\b(?!\\.)`).test(text.replace(line, ''))) continue
    result = result.replaceAll(new RegExp(`\\b${name}\\.`, 'g'), `(${name} ??= ${load}).`).replace(line, `var ${name};`)
  }
  return result
}

const NEEDLESS = [
  // It reads its own package.json from a place that a bundle does not have. npm checks "engines" anyway.
  ['\ncheckNodeVersion();', ''],
  // The first use of a locale loads ICU's collation data, which takes a tenth of a start.
  ['a.id.localeCompare(b.id)', 'Number(a.id > b.id) - Number(a.id < b.id)'],
]

const trimmed = (text) => NEEDLESS.reduce((result, [before, after]) => result.replace(before, after), text)

export const lazyOclif = {
  name: 'lazy-oclif',
  setup(bundler) {
    bundler.onLoad({filter: /node_modules.@oclif.core.lib.*\.js$/}, ({path: file}) => ({
      contents: deferred(trimmed(fs.readFileSync(file, 'utf8'))),
    }))
  },
}
