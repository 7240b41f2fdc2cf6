// Turns esbuild's split ES modules into the pieces that bin/code-cache.js loads.
import path from 'node:path'
import {build, transform} from 'esbuild'

export const TARGET = {platform: 'node', target: 'node20.19', logLevel: 'warning'}
/** A build made with CC_DEBUG=1 keeps its names, for stack traces and profiles. */
export const MINIFIED = {minifyWhitespace: true, minifySyntax: true, minifyIdentifiers: !process.env.CC_DEBUG}

/** esbuild copies each piece's exports to a second object, which over a hundred pieces takes milliseconds. */
const exportInPlace = (code) =>
  code.replace(
    'module.exports=__toCommonJS(stdin_exports)',
    'module.exports=Object.defineProperty(stdin_exports,"__esModule",{value:!0})',
  )

/** esbuild also copies all of `node:fs` or `node:path` again for each file that imports it. */
const shareBuiltIns = (code) =>
  `var __builtIns={};${code.replace(/__toESM\(require\(("node:[\w/]+")\)(,1)?\)/g, '(__builtIns[$1]??=$&)')}`

/** CommonJS is the only form that Node 20 can code-cache. */
export async function toCommonJs(file, root) {
  const importer = path.relative(path.dirname(file.path), path.join(root, 'bin', 'import.js'))
  const importing = `const __import = (id) => require(${JSON.stringify(importer)})(id);\n`
  const source = file.text
    .replace(/(?<![.\w$"'`])import\((?!"(?:\.\.?\/|node:))/g, '__import(')
    .replaceAll('import.meta.url', 'require("node:url").pathToFileURL(__filename).href')
  const {code} = await transform(source.includes('__import(') ? importing + source : source, {
    ...TARGET,
    ...MINIFIED,
    minifyIdentifiers: false,
    format: 'cjs',
    supported: {'dynamic-import': false},
  })
  return {path: file.path, text: shareBuiltIns(exportInPlace(code))}
}

function withImports(outputs, names, found = new Set()) {
  for (const name of names.filter((each) => !found.has(each))) {
    found.add(name)
    const imported = outputs[name].imports.filter(({kind, external}) => kind === 'import-statement' && !external)
    withImports(
      outputs,
      imported.map((each) => each.path),
      found,
    )
  }
  return found
}

/**
 * Joins the pieces of these source files, and all that they import, into one: loading 150 small pieces costs more
 * than running them. It exports `pieces`, which gives each one's exports to the pieces that are loaded later.
 */
export async function fuse({outputFiles, metafile: {outputs}}, {root, sources, outfile}) {
  const pieceOf = (source) =>
    Object.keys(outputs).find((name) => outputs[name].entryPoint?.replace(/\?.*/, '').endsWith(source))
  const missing = sources.find((source) => !pieceOf(source))
  if (missing) throw new Error(`No piece starts at ${missing}. Correct the list in scripts/bundle.mjs.`)
  const names = [...withImports(outputs, sources.map(pieceOf))]
  const texts = new Map(outputFiles.map((file) => [file.path, file.text]))
  const members = (name, write) =>
    outputs[name].exports.map((member) => write(member, `p${names.indexOf(name)}_${member}`))
  const imports = names.map(
    (name) => `import {${members(name, (member, local) => `${member} as ${local}`)}} from './${name}'`,
  )
  const table = names.map(
    (name) =>
      `'${path.relative('dist', name)}': () => ({__esModule: true, ${members(name, (member, local) => `get ${member}() {return ${local}}`)}})`,
  )
  const inMemory = {
    name: 'pieces-in-memory',
    setup(bundler) {
      bundler.onResolve({filter: /./}, ({path: id, kind, resolveDir}) => {
        if (!id.startsWith('.')) return {path: id, external: true}
        const file = path.join(resolveDir, id)
        if (kind === 'import-statement') return {path: file}
        return {path: `./${path.relative(path.dirname(outfile), file)}`, external: true}
      })
      bundler.onLoad({filter: /./}, ({path: file}) => ({contents: texts.get(file), resolveDir: path.dirname(file)}))
    },
  }
  const fused = await build({
    ...TARGET,
    ...MINIFIED,
    stdin: {contents: `${imports.join('\n')}\nexport const pieces = {${table}}`, resolveDir: root},
    outfile,
    bundle: true,
    format: 'esm',
    plugins: [inMemory],
    write: false,
  })
  return {file: fused.outputFiles[0], names}
}
