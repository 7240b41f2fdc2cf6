// Loads the bundle's pieces from one file for each command, which holds their source and V8's compiled form of it.
// That skips parsing, compiling, and Node's search for each of some ninety files.
const fs = require('node:fs')
const Module = require('node:module')
const path = require('node:path')
const vm = require('node:vm')
const {crc32} = require('node:zlib')

const DIST = path.join(__dirname, '..', 'dist') + path.sep
const CACHE = path.join(DIST, '.cache', `${process.version}-${process.arch}`)
/** A pack is: a checksum of the rest, the length of the index, the index as JSON, then each piece's source and code. */
const HEADER_BYTES = 8

/** V8 checks neither the source's text nor the code's bytes, and damaged code would crash it. */
function readPack(file, build) {
  const pieces = new Map()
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
    // There is no pack yet.
  }
  return pieces
}

function writePack(file, build, pieces) {
  const draft = `${file}.${process.pid}`
  try {
    fs.mkdirSync(CACHE, {recursive: true})
    fs.accessSync(CACHE, fs.constants.W_OK)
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
  } catch {
    // A read-only or full install only starts slower.
    if (fs.existsSync(draft)) fs.rmSync(draft, {force: true})
  }
}

const wrapped = (filename) =>
  Buffer.from(`(function(exports,require,module,__filename,__dirname){${fs.readFileSync(filename, 'utf8')}\n})`)

/** A word that names no command must not leave a pack of its own. */
function packNameOf([first = '', ...rest]) {
  const command = first === 'a' ? 'agent' : first
  if (command === 'agent') return rest.includes('-p') || rest.includes('--print') ? 'headless' : 'repl'
  return ['cost', 'checkpoint', 'permissions', 'loop'].includes(command) ? command : 'other'
}

exports.install = (args) => {
  const build = Number(fs.readFileSync(path.join(DIST, 'build-id'), 'utf8'))
  const file = path.join(CACHE, packNameOf(args))
  const pieces = readPack(file, build)
  const paths = Module._nodeModulePaths(DIST)
  let isOutgrown = false

  function run(module, filename) {
    const name = filename.slice(DIST.length)
    const {source, code} = pieces.get(name) ?? {source: wrapped(filename)}
    const script = new vm.Script(source.toString(), {filename, cachedData: code})
    isOutgrown ||= !code || script.cachedDataRejected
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
      run(module, filename)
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
  process.once('exit', () => isOutgrown && writePack(file, build, pieces))
}
