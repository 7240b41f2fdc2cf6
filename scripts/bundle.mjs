// Bundles the source with its packages, split so that a command loads only what it uses.
import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import {isBuiltin} from 'node:module'
import path from 'node:path'
import {crc32} from 'node:zlib'
import {build} from 'esbuild'
import {packageOf} from './licenses.mjs'
import {patchOclif} from './patch-oclif.mjs'
import {fuse, MINIFIED, TARGET, toCommonJs} from './pieces.mjs'
import {skipReExports} from './skip-re-exports.mjs'

/** It picks a package of binaries for the machine, so it must stay where npm put it. */
const UNBUNDLED = ['@vscode/ripgrep']
const OPTIONAL = ['typescript', 'ts-node', 'tsx', 'bufferutil', 'utf-8-validate']
/** What every `cc agent` loads before its first request, whatever the provider. */
const AGENT_START = [
  'src/main.ts',
  'wsl-utils/index.js',
  'src/cli/shell-adapter.ts',
  'src/commands/index.ts',
  'src/commands/start-agent.ts',
]
/** The sandbox's library looks for these one folder above its code. */
const SANDBOX_FILES = [
  'seccomp/x64/apply-seccomp',
  'seccomp/arm64/apply-seccomp',
  'java-proxy-agent/srt-proxy-agent.jar',
]

export const filesUnder = (folder, extension) =>
  fs
    .readdirSync(folder, {recursive: true})
    .filter((file) => file.endsWith(extension))
    .map((file) => path.join(folder, file))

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

/** We read an error's status and body, so the SDK's class for each error code would only bring in its whole API. */
const plainErrors = {
  name: 'plain-errors',
  setup(bundler) {
    bundler.onLoad({filter: /@anthropic-ai.sdk.core.error-classes\.mjs$/}, () => ({
      contents: 'export const ERROR_CODE_CLASSES = new Map()',
    }))
  },
}

/** We and oclif `require` a package at its first use. esbuild splits only at `import()`, so each is built apart. */
const latePackages = (found) => ({
  name: 'late-packages',
  setup(bundler) {
    bundler.onResolve({filter: /^[a-z][\w.-]*$/}, ({path: name, kind, importer, resolveDir}) => {
      const isOurs = !importer.includes('node_modules')
      const isLate = kind === 'require-call' && (isOurs || /@oclif.core.lib/.test(importer))
      if (!isLate || isBuiltin(name) || OPTIONAL.includes(name)) return undefined
      const piece = `${isOurs ? 'late' : 'oclif'}-${name}.js`
      found.set(piece, {contents: `module.exports = require('${name}')`, resolveDir})
      return {path: `./${piece}`, external: true}
    })
  },
})

const bundleLate = (root, [piece, stdin]) =>
  build({
    ...TARGET,
    ...MINIFIED,
    absWorkingDir: root,
    stdin,
    outfile: path.join(root, 'dist', 'chunks', piece),
    bundle: true,
    format: 'cjs',
    metafile: true,
    write: false,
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

/** Returns esbuild's account of what went into each piece. */
export async function bundleCli(root) {
  const source = path.join(root, 'src')
  const dist = path.join(root, 'dist')
  const late = new Map()
  const split = await build({
    ...TARGET,
    minifyIdentifiers: MINIFIED.minifyIdentifiers,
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
    plugins: [skipReExports(source), lightHeaders(source), plainErrors, latePackages(late), patchOclif(root)],
    metafile: true,
    write: false,
  })
  const start = await fuse(split, {root, sources: AGENT_START, outfile: path.join(dist, 'chunks', 'agent-start.js')})
  const apart = await Promise.all([...late].map((entry) => bundleLate(root, entry)))
  const pieces = [
    ...(await Promise.all([...split.outputFiles, start.file].map((file) => toCommonJs(file, root)))),
    ...apart.flatMap(({outputFiles}) => outputFiles),
  ]
  fs.rmSync(dist, {recursive: true, force: true})
  for (const {path: file, text} of pieces) {
    fs.mkdirSync(path.dirname(file), {recursive: true})
    fs.writeFileSync(file, text)
  }
  const vendor = path.join(root, 'node_modules', '@anthropic-ai', 'sandbox-runtime', 'vendor')
  for (const file of SANDBOX_FILES) fs.cpSync(path.join(vendor, file), path.join(dist, 'vendor', file))
  await bundleApi(root)
  // The code cache is good for this build only.
  fs.writeFileSync(path.join(dist, 'build-id'), String(pieces.reduce((sum, {text}) => crc32(text, sum), 0)))
  const metafiles = [split, ...apart].map(({metafile}) => metafile)
  // Which packages each piece holds: the start-up test reads this.
  const packages = Object.assign({}, ...metafiles.map(packagesByPiece))
  packages['dist/chunks/agent-start.js'] = start.names.flatMap((name) => packages[name])
  fs.writeFileSync(path.join(dist, 'meta.json'), JSON.stringify(packages))
  return metafiles
}

function packagesByPiece({outputs}) {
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
  const {metafile} = await build({
    ...TARGET,
    ...MINIFIED,
    // oclif and the cloud SDKs name errors after their classes.
    keepNames: true,
    absWorkingDir: path.join(root, '..', '..'),
    metafile: true,
    entryPoints: entriesOf(root),
    outbase: path.join(root, 'src'),
    outdir: path.join(root, 'dist'),
    bundle: true,
    format: 'cjs',
    external: ['@oclif/core'],
  })
  return metafile
}
