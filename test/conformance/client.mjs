// The "client" that the suite starts for each scenario: a user of the built CLI, with a scripted model.
import {createWorld, until} from '../support/world.mjs'

const url = process.argv.at(-1)
const scenario = process.env.MCP_CONFORMANCE_SCENARIO
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}')
/** The suite expects this address as the id of a client that has a metadata document. Nobody fetches it. */
const CLIENT_DOCUMENT = 'https://conformance-test.local/client-metadata.json'
const world = createWorld()

function loginFlags() {
  const clientId = scenario === 'auth/basic-cimd' ? CLIENT_DOCUMENT : given.client_id
  return [
    ...(clientId ? ['--client-id', clientId] : []),
    ...(scenario.includes('client-credentials') ? ['--client-credentials'] : []),
    ...(given.private_key_pem ? ['--private-key', world.write('~/key.pem', given.private_key_pem)] : []),
  ]
}

function succeeded(run) {
  process.stderr.write(run.stderr)
  if (run.code !== 0) throw new Error(`cc exited with ${run.code}.`)
  return run
}

/** Runs `cc mcp login`, and stands in for the browser: the suite's login page redirects straight back. */
async function logIn(...flags) {
  const env = given.client_secret ? {MCP_CLIENT_SECRET: given.client_secret} : {}
  const {child, output, done} = world.start(['mcp', 'login', 's', '--no-open', ...loginFlags(), ...flags], {env})
  const address = () => /^ {2}(http\S+)\n/m.exec(output.stderr)?.[1]
  await until(() => address() || child.exitCode !== null)
  if (address()) await fetch(address())
  succeeded(await done)
}

/** Has the model call every tool, and returns the text of the calls that failed. */
async function callTools() {
  const [{tools}] = succeeded(await world.cc(['mcp', 'tools', '--json'])).json
  const calls = tools.map(({name}) => ({name, input: name.endsWith('add_numbers') ? {a: 2, b: 3} : {}}))
  if (calls.length === 0) return ''
  const flags = [...world.fake([{tools: calls}, {text: 'Done.'}]), '--permission-mode', 'bypassPermissions']
  const {stdout} = succeeded(await world.cc(['agent', '-p', 'Go.', '--output-format', 'stream-json', ...flags]))
  return stdout
    .split('\n')
    .filter((line) => line.includes('"is_error":true'))
    .join('\n')
}

try {
  world.write('~/.cc/config.json', {mcpServers: {s: {type: 'http', url, elicitation: 'defaults'}}})
  if (scenario.startsWith('auth/')) await logIn()
  let failures = await callTools()
  // A user who is told that a scope is missing runs the login that the message names.
  const scope = /cc mcp login \S+ --scope '([^']+)'/.exec(failures)?.[1]
  if (scope) {
    await logIn('--scope', scope)
    failures = await callTools()
  }
  if (failures) throw new Error(failures)
} finally {
  world.remove()
}
