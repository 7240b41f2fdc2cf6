// Splits the source by command, then rewrites each piece as CommonJS, the only form Node 20 can code-cache.
import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {crc32} from 'node:zlib'
import {build, transform} from 'esbuild'
import {patchOclif} from './patch-oclif.mjs'
import {skipReExports} from './skip-re-exports.mjs'

/** Packages that find their own files or binaries at run time, so they must stay where npm put them. */
const UNBUNDLED = ['@vscode/ripgrep', '@anthropic-ai/sandbox-runtime']
const OPTIONAL = ['typescript', 'ts-node', 'tsx', 'bufferutil', 'utf-8-validate']
const TARGET = {platform: 'node', target: 'node20.19', logLevel: 'warning'}

export const filesUnder = (folder, extension) =>
  fs
    .readdirSync(folder, {recursive: true})
    .filter((file) => file.endsWith(extension))
    .map((file) => path.join(folder, file))

/** esbuild copies each piece's exports to a second object, which over a hundred pieces takes milliseconds. */
const exportInPlace = (code) =>
  code.replace(
    'module.exports=__toCommonJS(stdin_exports)',
    'module.exports=Object.defineProperty(stdin_exports,"__esModule",{value:!0})',
  )

async function toCommonJs(file, root) {
  const importer = path.relative(path.dirname(file.path), path.join(root, 'bin', 'import.js'))
  const importing = `const __import = (id) => require(${JSON.stringify(importer)})(id);\n`
  const source = file.text
    .replace(/(?<![.\w"'`])import\((?!"(?:\.\.?\/|node:))/g, '__import(')
    .replaceAll('import.meta.url', 'require("node:url").pathToFileURL(__filename).href')
  const {code} = await transform(source.includes('__import(') ? importing + source : source, {
    ...TARGET,
    format: 'cjs',
    minifyWhitespace: true,
    minifySyntax: true,
    supported: {'dynamic-import': false},
  })
  fs.mkdirSync(path.dirname(file.path), {recursive: true})
  fs.writeFileSync(file.path, exportInPlace(code))
}

/** Gives the model SDKs our own `Headers`, since the first use of the global one loads all of Node's fetch. */
const lightHeaders = (source) => ({
  name: 'light-headers',
  setup(bundler) {
    const importing = `import {Headers} from ${JSON.stringify(path.join(source, 'platform', 'headers.ts'))};`
    bundler.onLoad({filter: /node_modules.(@anthropic-ai.sdk|openai)[\\/].*\.mjs$/}, ({path: file}) => {
      const text = fs.readFileSync(file, 'utf8')
      return /(new|instanceof) Headers\b/.test(text) ? {contents: importing + text} : undefined
    })
  },
})

/** `yaml` is required synchronously and seldom, so it is a piece of its own beside the chunks. */
const lazyYaml = {
  name: 'lazy-yaml',
  setup(bundler) {
    bundler.onResolve({filter: /^yaml$/}, ({kind}) =>
      kind === 'require-call' ? {path: './yaml.js', external: true} : undefined,
    )
  },
}

const bundleYaml = (root) =>
  build({
    ...TARGET,
    stdin: {contents: "exports.parseDocument = require('yaml').parseDocument", resolveDir: root},
    outfile: path.join(root, 'dist', 'chunks', 'yaml.js'),
    bundle: true,
    format: 'cjs',
    minifyWhitespace: true,
    minifySyntax: true,
  })

/** One file and its typings, with no chunk, since `cc plugins new` copies both. */
async function bundleApi(root) {
  const entry = path.join(root, 'src', 'plugin-api.ts')
  await build({...TARGET, entryPoints: [entry], outdir: path.join(root, 'dist'), bundle: true, format: 'cjs'})
  const options = ['--ignoreConfig', '--noCheck', '--declaration', '--emitDeclarationOnly', '--outDir', 'dist/types']
  execFileSync(path.join(root, 'node_modules', '.bin', 'tsc'), [entry, ...options], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  })
}

export async function bundleCli(root) {
  const source = path.join(root, 'src')
  const dist = path.join(root, 'dist')
  const {outputFiles, metafile} = await build({
    ...TARGET,
    absWorkingDir: root,
    entryPoints: [
      path.join(source, 'main.ts'),
      path.join(source, 'index.ts'),
      path.join(source, 'cli', 'manifest.ts'),
      path.join(source, 'engine', 'sandbox', 'helper.ts'),
    ],
    outbase: source,
    outdir: dist,
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    mainFields: ['module', 'main'],
    external: [...UNBUNDLED, ...OPTIONAL],
    plugins: [skipReExports(source), lightHeaders(source), lazyYaml, patchOclif(root)],
    metafile: true,
    write: false,
  })
  fs.rmSync(dist, {recursive: true, force: true})
  await Promise.all(outputFiles.map((file) => toCommonJs(file, root)))
  await bundleYaml(root)
  await bundleApi(root)
  // The code cache is good for this build only.
  fs.writeFileSync(path.join(dist, 'build-id'), String(crc32(outputFiles.map(({hash}) => hash).join())))
  // Which packages each piece holds: the start-up test reads this.
  fs.writeFileSync(path.join(dist, 'meta.json'), JSON.stringify(packagesByPiece(metafile)))
}

function packagesByPiece({outputs}) {
  const packageOf = (input) => input.match(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? []
  return Object.fromEntries(
    Object.entries(outputs).map(([piece, {inputs}]) => [piece, [...new Set(Object.keys(inputs).flatMap(packageOf))]]),
  )
}

/** A plugin's commands, and the source of each `./dist/NAME.js` that its package.json names. */
function entriesOf(root) {
  const commands = path.join(root, 'src', 'commands')
  const named = fs.readFileSync(path.join(root, 'package.json'), 'utf8').matchAll(/"\.\/dist\/([^"]+)\.js"/g)
  return [
    ...(fs.existsSync(commands) ? filesUnder(commands, '.ts') : []),
    ...new Set([...named].map(([, name]) => path.join(root, 'src', `${name}.ts`))),
  ]
}

/** A first-party plugin is built as CommonJS against the installed @oclif/core, with its other packages inside it. */
export async function bundlePlugin(root) {
  fs.rmSync(path.join(root, 'dist'), {recursive: true, force: true})
  await build({
    ...TARGET,
    entryPoints: entriesOf(root),
    outbase: path.join(root, 'src'),
    outdir: path.join(root, 'dist'),
    bundle: true,
    format: 'cjs',
    external: ['@oclif/core'],
  })
}
