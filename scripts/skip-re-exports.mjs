// esbuild loads all that an index.ts re-exports for whoever imports any of it. So that a run loads only what it uses,
// such imports are pointed at the files that define the names, and the index.ts itself loses its re-exports.
import fs from 'node:fs'
import path from 'node:path'

const RE_EXPORT = /^export \{([^}]*)\} from '(\.[^']+)'/gm
const IMPORT = /^import \{([^}]*)\} from '(\.[^']*\/index\.js)'/gm
const LATE_IMPORT = /\bimport\('(\.[^']*\/index\.js)'\)/g
const FOLDER_INDEX = /[\\/](engine|features)[\\/][^\\/]+[\\/]index\.ts$/
/** Marks an index.ts that is imported late, and so needs all its names. */
const WHOLE = '?whole'

const read = (file) => fs.readFileSync(file, 'utf8')
const fileAt = (from, specifier) => path.resolve(path.dirname(from), specifier).replace(/\.js$/, '.ts')
const namesIn = (list) => list.split(',').flatMap((name) => (/^\s*(type |$)/.test(name) ? [] : name.trim()))

function directImports(index, list) {
  const homes = new Map(
    [...read(index).matchAll(RE_EXPORT)].flatMap(([, names, specifier]) =>
      namesIn(names).map((name) => [name, fileAt(index, specifier)]),
    ),
  )
  return namesIn(list)
    .map((name) => `import {${name}} from ${JSON.stringify(homes.get(name.split(' ')[0]) ?? index)};`)
    .join('')
}

function rewritten(file) {
  const isIndex = (specifier) => FOLDER_INDEX.test(fileAt(file, specifier))
  const text = read(file)
    .replace(IMPORT, (line, list, from) => (isIndex(from) ? directImports(fileAt(file, from), list) : line))
    .replace(LATE_IMPORT, (call, from) => (isIndex(from) ? `import('${from}${WHOLE}')` : call))
  return FOLDER_INDEX.test(file) ? text.replace(RE_EXPORT, '') : text
}

function whole(index) {
  return [...(read(index).match(RE_EXPORT) ?? []), `export * from ${JSON.stringify(index)}`].join('\n')
}

export const skipReExports = (source) => ({
  name: 'skip-re-exports',
  setup(bundler) {
    bundler.onLoad({filter: /\.ts$/}, ({path: file, suffix}) =>
      file.startsWith(source) ? {contents: suffix === WHOLE ? whole(file) : rewritten(file), loader: 'ts'} : undefined,
    )
  },
})
