// A temporary HOME, a project folder and a scrubbed environment to run the built CLI in.
import {execFileSync, spawn} from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {fileURLToPath} from 'node:url'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
export const BIN = path.join(ROOT, 'bin', 'run.js')

export const jsonLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))

/** Waits until `check` gives something truthy, and returns it. */
export async function until(check, what = String(check)) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(20)) {
    const value = await check()
    if (value) return value
  }
  throw new Error(`Gave up waiting for ${what}`)
}

/** A zombie counts as ended: in a container, nothing may be there to reap it. */
export function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], {encoding: 'utf8'}).startsWith('Z')
  } catch {
    return false
  }
}

export function createWorld(bin = BIN) {
  const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cc-test-')))
  const [home, dir, tmp] = ['home', 'project', 'tmp'].map((name) => path.join(base, name))
  for (const folder of [home, dir, tmp]) fs.mkdirSync(folder)
  const children = new Set()
  let scripts = 0

  const world = {
    base,
    home,
    dir,
    ccHome: path.join(home, '.cc'),
    env: {
      PATH: [path.dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(path.delimiter),
      HOME: home,
      TMPDIR: tmp,
      LANG: 'C.UTF-8',
      TZ: 'UTC',
      // A run that names no model must fail here, not find this machine's own Ollama.
      OLLAMA_HOST: 'http://127.0.0.1:1',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_AUTHOR_NAME: 'Test',
      GIT_AUTHOR_EMAIL: 'test@example.test',
      GIT_COMMITTER_NAME: 'Test',
      GIT_COMMITTER_EMAIL: 'test@example.test',
    },

    /** Paths are relative to the project; `~/` is the temporary home. */
    path: (name) => (name.startsWith('~/') ? path.join(home, name.slice(2)) : path.resolve(dir, name)),
    exists: (name) => fs.existsSync(world.path(name)),
    read: (name) => fs.readFileSync(world.path(name), 'utf8'),

    /** Text and bytes are written as they are, anything else as JSON. */
    write(name, content, options) {
      const file = world.path(name)
      fs.mkdirSync(path.dirname(file), {recursive: true})
      const raw = typeof content === 'string' || content instanceof Uint8Array
      fs.writeFileSync(file, raw ? content : JSON.stringify(content, null, 2), options)
      return file
    },

    git: (...args) => execFileSync('git', args, {cwd: dir, env: world.env, encoding: 'utf8', stdio: 'pipe'}).trim(),

    /** Makes the project a repository, with all its files committed. */
    initGit() {
      world.git('init', '-q', '-b', 'main')
      world.git('add', '-A')
      world.git('commit', '-q', '--allow-empty', '-m', 'Start')
    },

    /** The flags that play these replies in place of a model. */
    fake: (replies) => ['--fake', world.write(path.join(base, `script-${++scripts}.json`), replies)],

    /** Starts the CLI. `input: null` leaves stdin open; `done` gives `{code, signal, stdout, stderr, json}`. */
    start(args, {input = '', env = {}, cwd = dir} = {}) {
      const child = spawn(process.execPath, [bin, ...args], {cwd: world.path(cwd), env: {...world.env, ...env}})
      children.add(child)
      const output = {stdout: '', stderr: ''}
      for (const name of ['stdout', 'stderr'])
        child[name].setEncoding('utf8').on('data', (text) => {
          output[name] += text
        })
      child.stdin.on('error', () => {})
      if (input !== null) child.stdin.end(input)
      const done = new Promise((resolve) =>
        child.on('close', (code, signal) => {
          children.delete(child)
          const result = {code, signal, ...output}
          resolve(Object.defineProperty(result, 'json', {get: () => parseOutput(result)}))
        }),
      )
      return {child, output, done}
    },

    cc: (args, options) => world.start(args, options).done,

    /** One headless prompt, with a JSON result. */
    agent: (prompt, flags = [], options = {}) =>
      world.cc(['agent', '-p', prompt, '--output-format', 'json', ...flags], options),

    /** Has a process that was started by other means ended with the world. */
    adopt: (child) => void children.add(child),

    remove() {
      for (const child of children) child.kill('SIGKILL')
      // A CLI whose terminal has gone still saves its state, and Node's own retries do not list a folder again.
      for (let attempt = 1; ; attempt++)
        try {
          return fs.rmSync(base, {recursive: true, force: true, maxRetries: 1})
        } catch (error) {
          if (error.code !== 'ENOTEMPTY' || attempt === 10) throw error
        }
    },
  }
  return world
}

function parseOutput({code, stdout, stderr}) {
  try {
    return JSON.parse(stdout)
  } catch {
    throw new Error(`Stdout is not JSON (exit ${code}).\nstdout: ${stdout}\nstderr: ${stderr}`)
  }
}
