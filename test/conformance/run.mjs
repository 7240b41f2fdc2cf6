// Runs the client scenarios of the official MCP conformance suite against the built CLI. The suite needs Node 22.
// Usage: node test/conformance/run.mjs [PATTERN]. CC_SUITE_NODE names a newer Node for the suite alone.
import {execFileSync, spawnSync} from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import {fileURLToPath} from 'node:url'

const SUITE = '@modelcontextprotocol/conformance'
const VERSION = '0.1.16'
const SCENARIOS = 26

/** These must fail, so that this list and docs/mcp.md stay true. */
const UNSUPPORTED = {
  'auth/2025-03-26-oauth-metadata-backcompat': 'its metadata names another issuer, which RFC 8414 forbids',
  'auth/cross-app-access-complete-flow': "it starts from a sign-in to a company's identity provider, which cc lacks",
}

const here = (name) => fileURLToPath(new URL(name, import.meta.url))
const node = process.env.CC_SUITE_NODE ?? process.execPath
if (Number(execFileSync(node, ['-p', 'parseInt(process.versions.node)'])) < 22) {
  console.error('The conformance suite needs Node 22 or later. Set CC_SUITE_NODE to the path of one.')
  process.exit(2)
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cc-conformance-'))
const env = {PATH: process.env.PATH, HOME: folder, CC_NODE: process.execPath, CC_CLIENT: here('client.mjs')}
const entry = path.join(folder, 'node_modules', SUITE, 'dist/index.js')
const suite = (...args) =>
  spawnSync(node, ['-r', here('loopback.cjs'), entry, ...args], {cwd: folder, env, encoding: 'utf8'})

try {
  execFileSync('npm', ['install', '--silent', '--ignore-scripts', '--prefix', folder, `${SUITE}@${VERSION}`])
  const all = [...suite('list', '--client').stdout.matchAll(/^ +- (\S+)/gm)].map(([, name]) => name)
  if (all.length !== SCENARIOS) throw new Error(`The suite lists ${all.length} scenarios, not ${SCENARIOS}.`)
  const chosen = all.filter((name) => new RegExp(process.argv[2] ?? '').test(name))
  let passed = 0
  // One at a time, because a scenario measures how soon a stream is opened again.
  for (const name of chosen) {
    const run = suite('client', '--scenario', name, '--command', '"$CC_NODE" "$CC_CLIENT"', '--timeout', '120000')
    const passes = run.status === 0
    const excuse = UNSUPPORTED[name]
    passed += Number(passes)
    console.log(`${passes ? 'pass' : 'FAIL'}  ${name}${excuse ? ` (expected to fail: ${excuse})` : ''}`)
    if (passes === (excuse === undefined)) continue
    console.log(run.stdout + run.stderr)
    process.exitCode = 1
  }
  console.log(`${passed} of ${chosen.length} scenarios pass.`)
} finally {
  fs.rmSync(folder, {recursive: true, force: true})
}
