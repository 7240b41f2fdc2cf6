// Loads the bundle's pieces from one file for each command, which holds their source and V8's compiled form of it.
// That skips parsing, compiling, and Node's search for each file. A release comes with the pack of a headless run.
const fs = require('node:fs')
const Module = require('node:module')
const path = require('node:path')
const vm = require('node:vm')
const {crc32} = require('node:zlib')

const DIST = path.join(__dirname, '..', 'dist') + path.sep
const ENGINE = `${process.version}-${process.arch}`
/** Compiling less source than this again is quicker than writing a pack. */
const WORTH_WRITING_BYTES = 40_000
/** A pack is: a checksum of the rest, the length of the index, the index as JSON, then each piece's source and code. */
const HEADER_BYTES = 8

/** V8 checks neither the source's text nor the code's bytes, and damaged code would crash it. */
function readPack(file, build) {
  const pieces = new Map()
  if (!fs.existsSync(file)) return pieces
  try {
    const pack = fs.readFileSync(file)
    if (pack.readUInt32LE(0) !== crc32(pack.subarray(4), build)) return pieces
    let end = HEADER_BYTES
    const take = (length) => {
      end += length
      return pack.subarray(end - length, end)
    }
    for (const [name, sourceBytes, codeBytes] of JSON.parse(take(pack.readUInt32LE(4))))
      pieces.set(name, {source: take(sourceBytes), code: take(codeBytes)})
  } catch {
    // A pack that cannot be read is written again.
  }
  return pieces
}

/** Whether it could be written. */
function writePack(file, build, pieces) {
  const draft = `${file}.${process.pid}`
  try {
    fs.mkdirSync(path.dirname(file), {recursive: true, mode: file.startsWith(DIST) ? 0o755 : 0o700})
    fs.accessSync(path.dirname(file), fs.constants.W_OK)
    const parts = [...pieces].map(([name, {source, script, code}]) => [
      name,
      source,
      script?.createCachedData() ?? code,
    ])
    const index = Buffer.from(JSON.stringify(parts.map(([name, source, code]) => [name, source.length, code.length])))
    const pack = Buffer.concat([Buffer.alloc(HEADER_BYTES), index, ...parts.flatMap(([, ...bytes]) => bytes)])
    pack.writeUInt32LE(index.length, 4)
    pack.writeUInt32LE(crc32(pack.subarray(4), build), 0)
    fs.writeFileSync(draft, pack)
    fs.renameSync(draft, file)
    return true
  } catch {
    if (fs.existsSync(draft)) fs.rmSync(draft, {force: true})
    return false
  }
}

/** For an install that cannot be written. It is under CC_HOME, where the permission gate lets no model write. */
function userCache() {
  const home = process.env.HOME || require('node:os').homedir()
  const ccHome = (process.env.CC_HOME || '~/.cc').replace(/^~(?=\/|$)/, () => home)
  return path.resolve(ccHome, 'cache', 'code')
}

const wrapped = (filename) =>
  Buffer.from(`(function(exports,require,module,__filename,__dirname){${fs.readFileSync(filename, 'utf8')}\n})`)

/** A word that names no command must not leave a pack of its own. */
function packNameOf([first = '', ...rest]) {
  // The Claude Agent SDK gives flags and no command.
  if (first.startsWith('-') && rest.some((word) => word.startsWith('--input-format'))) return 'headless'
  const command = first === 'a' ? 'agent' : first
  if (command === 'agent') return rest.includes('-p') || rest.includes('--print') ? 'headless' : 'repl'
  return ['cost', 'checkpoint', 'permissions', 'loop'].includes(command) ? command : 'other'
}

/** Returns the exports of dist/main.js. */
exports.load = (args) => {
  const build = Number(fs.readFileSync(path.join(DIST, 'build-id'), 'utf8'))
  const packName = packNameOf(args)
  const [own, shared] = [userCache(), `${DIST}.cache`].map((folder) => path.join(folder, ENGINE, packName))
  const ownPieces = readPack(own, build)
  const pieces = ownPieces.size > 0 ? ownPieces : readPack(shared, build)
  const paths = Module._nodeModulePaths(DIST)
  let compiledBytes = 0
  let fused = {}

  function run(module, filename) {
    const name = filename.slice(DIST.length)
    const {source, code} = pieces.get(name) ?? {source: wrapped(filename)}
    const script = new vm.Script(source.toString(), {filename: `cc/dist/${name}`, cachedData: code})
    if (!code || script.cachedDataRejected) compiledBytes += source.length
    pieces.set(name, {source, script})
    const folder = path.dirname(filename)
    const load = (id) => {
      // Pieces name their neighbours a thousand times in a start, and path.join would cost milliseconds.
      const target = id.startsWith('./') ? folder + id.slice(1) : id.startsWith('../') ? path.join(folder, id) : ''
      return target.startsWith(DIST) ? piece(target) : module.require(id)
    }
    const resolve = (id, options) => Module._resolveFilename(id, module, false, options)
    Object.assign(load, {resolve, main: require.main, cache: require.cache})
    script.runInThisContext().call(module.exports, module.exports, load, module, filename, folder)
  }

  function piece(filename) {
    if (require.cache[filename]) return require.cache[filename].exports
    const module = Object.assign(new Module(filename), {filename, paths})
    require.cache[filename] = module
    try {
      const exportsOf = fused[filename.slice(DIST.length)]
      if (exportsOf) module.exports = exportsOf()
      else run(module, filename)
    } catch (error) {
      delete require.cache[filename]
      throw error
    }
    module.loaded = true
    return module.exports
  }

  const loadPlain = Module._extensions['.js']
  Module._extensions['.js'] = (module, filename) => (filename.startsWith(DIST) ? run : loadPlain)(module, filename)
  // Written last, so that it holds every function that the run compiled.
  process.once('exit', () => {
    if (compiledBytes < WORTH_WRITING_BYTES) return
    if (pieces === ownPieces || !writePack(shared, build, pieces)) writePack(own, build, pieces)
  })
  if (packName === 'headless' || packName === 'repl') fused = piece(`${DIST}chunks/agent-start.js`).pieces
  return piece(`${DIST}main.js`)
}
