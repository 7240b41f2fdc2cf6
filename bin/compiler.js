// `cc` is also the name of the C compiler: a call meant for that goes to the next `cc` on PATH.
const fs = require('node:fs')
const path = require('node:path')

const OWN_FLAGS = new Set(['-h', '--help', '--version'])
const COMPILER_INPUT = /^@|\.(c|cc|cpp|cxx|h|hpp|i|m|mm|s|o|a|so|lo|dylib|rlib)$/i

/** Our own calls begin with a subcommand, or come from the Claude Agent SDK; a compiler's begin with an option, a file or a response file. */
function isCompilerCall(args) {
  const [first] = args
  if (args.some((word) => /^--input-format(=|$)/.test(word))) return false
  if (first === undefined || OWN_FLAGS.has(first)) return false
  return first.startsWith('-') || first.includes('/') || COMPILER_INPUT.test(first)
}

function isOtherProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK)
    const real = fs.realpathSync(file)
    // Any copy of this package is skipped, or two of them would call each other for ever.
    return fs.statSync(real).isFile() && !real.endsWith(path.join('bin', 'run.js'))
  } catch {
    return false
  }
}

/** Runs the compiler and returns true if the call was meant for one and one exists. */
exports.handOver = (args) => {
  if (path.basename(process.argv[1]) !== 'cc' || !isCompilerCall(args)) return false
  const folders = (process.env.PATH ?? '').split(path.delimiter)
  const compiler = folders.map((folder) => path.resolve(folder, 'cc')).find(isOtherProgram)
  if (!compiler) return false
  const {status, signal} = require('node:child_process').spawnSync(compiler, args, {stdio: 'inherit'})
  if (signal) process.kill(process.pid, signal)
  process.exitCode = status ?? 1
  return true
}
