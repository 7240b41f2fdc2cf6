#!/usr/bin/env node
const args = process.argv.slice(2)

if (args.length === 1 && args[0] === '--version') {
  const {name, version} = require('../package.json')
  const line = `${name}/${version} ${process.platform}-${process.arch} node-${process.version}\n`
  require('node:fs').writeSync(1, line)
} else if (process.platform === 'win32') {
  console.error(
    'cc does not run on Windows itself: it needs WSL. Run "wsl --install", then install Node and cc in there.',
  )
  process.exitCode = 2
} else if (!require('./compiler.js').handOver(args)) {
  require('./code-cache.js').load(args).main(args)
}
