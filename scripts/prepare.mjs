// npm runs this after `npm ci`, before `npm pack`, and in the clone that it makes for a git install.
import {execFileSync} from 'node:child_process'
import fs from 'node:fs'

if (!fs.existsSync('node_modules/esbuild')) {
  // Under `npm i -g git+…` these settings would send the build tools to the global prefix instead.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_config_(global|prefix|location)$/i.test(name))
  execFileSync('npm', ['ci', '--include=dev', '--ignore-scripts'], {
    env: Object.fromEntries(inherited),
    stdio: ['ignore', 2, 2],
  })
}
await import('./build.mjs')
await import('./warm-code-cache.mjs')
