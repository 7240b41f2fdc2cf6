// macOS is stood in for: this reads the profile that its sandbox-exec would be given.
import {createRequire} from 'node:module'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'

const RIPGREP = createRequire(import.meta.url).resolve('@vscode/ripgrep')
const BINDING = '(allow network-bind (local ip "*:*"))'

/** Only the sandbox's helper takes itself for macOS. The line that it would have run is kept instead. */
const PRELOAD = `if (process.send) {
  require(${JSON.stringify(RIPGREP)})
  Object.defineProperty(process, 'platform', {value: 'darwin'})
  const send = process.send.bind(process)
  process.send = (reply, done) => {
    if (reply.line) require('node:fs').writeFileSync(process.env.HOME + '/line', reply.line)
    return send(reply.line ? {line: 'true'} : reply, done)
  }
}`

test.for([
  ["the user's settings", '~/.claude/settings.json', true, true],
  ['no setting', '~/.claude/settings.json', undefined, false],
  ['an untrusted project', '.claude/settings.json', true, false],
])('whether commands may listen on a port, with %s', async ([, file, allowLocalBinding, mayListen], {world}) => {
  world.write(file, {sandbox: {network: {allowLocalBinding}}})
  const env = {NODE_OPTIONS: `--require ${world.write('~/preload.cjs', PRELOAD)}`}
  const run = await world.agent('Go.', ['--sandbox', ...world.fake([{text: 'Done.'}])], {env})
  expect(run.code, run.stderr).toBe(0)
  expect(world.read('~/line')).toContain('sandbox-exec')
  expect(world.read('~/line').includes(BINDING)).toBe(mayListen)
})
