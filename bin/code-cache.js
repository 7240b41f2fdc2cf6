// Keeps V8's compiled form of each bundle beside it, so that a start skips parsing and compiling.
const fs = require('node:fs')
const Module = require('node:module')
const path = require('node:path')
const vm = require('node:vm')
const {crc32} = require('node:zlib')

const DIST = path.join(__dirname, '..', 'dist') + path.sep
const CACHE = path.join(DIST, '.cache', `${process.version}-${process.arch}`)
const CHECKSUM_BYTES = 4

/** V8 checks neither the source's text nor the cache's bytes, and a damaged cache would crash it. */
const checksum = (source, code) => crc32(code, crc32(source))

function readCache(file, source) {
  try {
    const stored = fs.readFileSync(file)
    const code = stored.subarray(CHECKSUM_BYTES)
    return stored.readUInt32LE(0) === checksum(source, code) ? code : undefined
  } catch {
    return undefined
  }
}

function writeCache({file, source, script}) {
  try {
    fs.mkdirSync(CACHE, {recursive: true})
    fs.accessSync(CACHE, fs.constants.W_OK)
    const code = script.createCachedData()
    const header = Buffer.alloc(CHECKSUM_BYTES)
    header.writeUInt32LE(checksum(source, code))
    fs.writeFileSync(`${file}.${process.pid}`, Buffer.concat([header, code]))
    fs.renameSync(`${file}.${process.pid}`, file)
  } catch {
    // A read-only or full install only starts slower.
  }
}

exports.install = () => {
  const uncached = []
  const loadPlain = Module._extensions['.js']
  Module._extensions['.js'] = (module, filename) => {
    if (!filename.startsWith(DIST)) return loadPlain(module, filename)
    const source = fs.readFileSync(filename)
    const file = path.join(CACHE, filename.slice(DIST.length).replaceAll(path.sep, '+'))
    const cachedData = readCache(file, source)
    const wrapped = `(function(exports,require,module,__filename,__dirname){${source.toString()}\n})`
    const script = new vm.Script(wrapped, {filename, cachedData})
    // The build sets CC_WARM_CACHE so that each warm-up run adds the functions that it compiled.
    if (!cachedData || script.cachedDataRejected || process.env.CC_WARM_CACHE) uncached.push({file, source, script})
    const load = Object.assign((id) => module.require(id), {
      resolve: (id, options) => Module._resolveFilename(id, module, false, options),
      main: require.main,
      cache: require.cache,
    })
    script.runInThisContext().call(module.exports, module.exports, load, module, filename, path.dirname(filename))
  }
  // Written last, so that the cache holds every function that the run needed.
  process.once('exit', () => uncached.forEach(writeCache))
}
