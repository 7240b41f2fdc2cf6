// Runs one small job against a scripted model, so that the package ships with the code cache of a headless run.
// V8 takes it only on the version of Node that made it. Any other version makes its own at its first run.
import {startAnthropicServer} from '../test/support/anthropic-server.mjs'
import {createWorld} from '../test/support/world.mjs'

const CALLS = [
  {name: 'read_file', input: {file_path: 'a.txt'}},
  {name: 'search_files', input: {pattern: 'one'}},
  {name: 'edit_file', input: {file_path: 'a.txt', old_string: 'one', new_string: 'two'}},
  {name: 'write_file', input: {file_path: 'b.txt', content: 'three\n'}},
  {name: 'run_shell', input: {command: 'cat a.txt'}},
]

const world = createWorld()
const model = await startAnthropicServer({strict: false})
try {
  Object.assign(world.env, model.env, {PATH: process.env.PATH})
  world.write('a.txt', 'one\n')
  world.initGit()
  model.script(...CALLS.map((call) => ({tools: [call]})), {text: 'Done.'})
  const {code, stderr} = await world.agent('Do the work', ['--permission-mode', 'workspace'])
  if (code !== 0) throw new Error(stderr)
} catch (error) {
  console.error(`The code cache was not made, so the first run will be slower: ${error.message}`)
} finally {
  model.close()
  world.remove()
}
