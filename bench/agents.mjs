// How each agent is pointed at the scripted model, and how its tools read, write and edit a file and run a command.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import {BIN} from '../test/support/world.mjs'

const MODEL = 'claude-sonnet-5-6'
const PROMPT = 'Do the work'

export const ourAgent = (...flags) => ({
  argv: [process.execPath, BIN, 'agent', '-p', PROMPT, '--max-turns', '1000', ...flags],
  read: (file_path) => ({name: 'read_file', input: {file_path}}),
  write: (file_path, content) => ({name: 'write_file', input: {file_path, content}}),
  edit: (file_path, old_string, new_string) => ({name: 'edit_file', input: {file_path, old_string, new_string}}),
  shell: (command) => ({name: 'run_shell', input: {command}}),
  jsonFlags: ['--output-format', 'json'],
})

function claudeCode(bin, bare) {
  const flags = ['--model', MODEL, '--permission-mode', 'bypassPermissions', ...(bare ? ['--bare'] : [])]
  return {
    argv: [path.join(bin, 'claude'), '-p', PROMPT, ...flags],
    env: {CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', ...(bare && {CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1'})},
    read: (file_path) => ({name: 'Read', input: {file_path}}),
    write: (file_path, content) =>
      bare
        ? {name: 'Edit', input: {file_path, old_string: '', new_string: content}}
        : {name: 'Write', input: {file_path, content}},
    edit: (file_path, old_string, new_string) => ({name: 'Edit', input: {file_path, old_string, new_string}}),
    shell: (command) => ({name: 'Bash', input: {command}}),
    jsonFlags: ['--output-format', 'json'],
  }
}

function pi(bin, world, model) {
  const mock = {baseUrl: model.url, api: 'anthropic-messages', apiKey: 'scripted', models: [{id: MODEL}]}
  world.write('~/.pi/agent/models.json', {providers: {mock}})
  return {
    argv: [path.join(bin, 'pi'), '-p', PROMPT, '--provider', 'mock', '--model', MODEL],
    env: {PI_OFFLINE: '1'},
    read: (file) => ({name: 'read', input: {path: file}}),
    write: (file, content) => ({name: 'write', input: {path: file, content}}),
    edit: (file, oldText, newText) => ({name: 'edit', input: {path: file, edits: [{oldText, newText}]}}),
    shell: (command) => ({name: 'bash', input: {command}}),
    jsonFlags: ['--mode', 'json'],
  }
}

function codex(bin, world, server) {
  const provider = `name = "mock"\nbase_url = "${server.url}/codex"\nwire_api = "responses"\nenv_key = "MOCK_KEY"`
  const quiet = 'approval_policy = "never"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false'
  const config = `model = "scripted"\nmodel_provider = "mock"\n${quiet}\n[model_providers.mock]\n${provider}\n`
  world.write('~/.codex/config.toml', config)
  const shell = (cmd) => ({name: 'exec_command', input: {cmd, login: false}})
  return {
    server,
    argv: [path.join(bin, 'codex'), 'exec', PROMPT, '--sandbox', 'danger-full-access'],
    env: {MOCK_KEY: 'scripted'},
    read: (file) => shell(`cat ${file}`),
    write: (file, content) => shell(`printf %s ${content} > ${file}`),
    edit: (file, from, to) => shell(`sed -i s/${from}/${to}/ ${file}`),
    shell,
    jsonFlags: ['--json'],
  }
}

/** The peers by name; none without --peers. */
export async function peerAgents(kit, world, model) {
  if (!kit.peers) return {}
  return {
    'Claude Code': claudeCode(kit.peers, false),
    'Claude Code `--bare`': claudeCode(kit.peers, true),
    Codex: codex(kit.peers, world, await kit.responsesModel()),
    pi: pi(kit.peers, world, model),
  }
}

/** Has an agent make these calls, one a turn, and checks that it played them all. `turnMs` is the mean turn. */
export async function play(kit, world, model, agent, calls = [], {json = false} = {}) {
  const server = agent.server ?? model
  const times = []
  const bodies = []
  server.otherwise = (body) => {
    // The server numbers its tool calls by the length of this list, so only the body is let go.
    server.requests.fill(undefined, -1)
    if (!body.tools?.length) return {text: 'A title'}
    bodies[Math.min(times.length, 1)] = body
    const call = calls[times.push(performance.now()) - 1]
    return call ? {tools: [call]} : {text: 'The answer.'}
  }
  const run = await kit.run(world, [...agent.argv, ...(json ? agent.jsonFlags : [])], {env: agent.env})
  const answer = json ? /"(The answer\.)"/.exec(run.stdout)?.[1] : run.stdout.trim()
  assert.deepEqual([times.length, answer], [calls.length + 1, 'The answer.'])
  const [first, last = first] = bodies.map((body) => JSON.stringify(body))
  return {...run, turnMs: (times.at(-1) - times[0]) / calls.length, firstBytes: Buffer.byteLength(first), last}
}

export async function playReads(kit, world, model, agent, count) {
  const numbers = Array.from({length: count}, (_, n) => n)
  const calls = numbers.map((n) => agent.read(world.path(kit.fileName(n))))
  const {last, ...run} = await play(kit, world, model, agent, calls)
  // A long run compacts its older results.
  for (const n of numbers.slice(-50))
    assert.ok(last.includes(`value${n} = ${n}`), `${agent.argv.join(' ')} did not read file ${n}`)
  return run
}

export async function playWrites(kit, world, model, agent, count) {
  const files = Array.from({length: count}, (_, n) => world.path(`src/new${n}.txt`))
  const content = `text${performance.now()}`
  const run = await play(
    kit,
    world,
    model,
    agent,
    files.map((file) => agent.write(file, content)),
  )
  for (const file of files) {
    assert.equal(world.read(file), content)
    fs.rmSync(file)
  }
  return run
}
