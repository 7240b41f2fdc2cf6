import fs from 'node:fs'
import path from 'node:path'
import type {Env} from '../core/host.js'
import {isJsonObject, type JsonObject, tryParseJson, valueAt} from '../core/json.js'
import {listIfReadable, textIfReadable} from './files.js'
import {findProgram} from './process.js'

const PURPOSES = ['install', 'build', 'test', 'lint', 'typecheck', 'format', 'run'] as const
export type Commands = Partial<Record<(typeof PURPOSES)[number], string>>

/** A project's folder. */
export interface Folder {
  has(name: string | RegExp): boolean
  /** Empty when the file is missing or cannot be read. */
  read(name: string): string
}

export function folderAt(root: string): Folder {
  const names = listIfReadable(root).map(({name}) => name)
  return {
    has: (wanted) => names.some((name) => (typeof wanted === 'string' ? name === wanted : wanted.test(name))),
    read: (name) => textIfReadable(path.join(root, name)) ?? '',
  }
}

const TASK_NAMES: Record<keyof Commands, string[]> = {
  install: ['setup', 'bootstrap', 'deps'],
  build: ['build', 'compile', 'all'],
  test: ['test', 'tests', 'test:unit', 'check'],
  lint: ['lint'],
  typecheck: ['typecheck', 'type-check', 'check-types'],
  format: ['format', 'fmt'],
  run: ['dev', 'start', 'serve', 'run'],
}

function fromTasks(tasks: string[], commandFor: (task: string) => string): Commands {
  return Object.fromEntries(
    PURPOSES.flatMap((purpose) => {
      const task = TASK_NAMES[purpose].find((name) => tasks.includes(name))
      return task ? [[purpose, commandFor(task)]] : []
    }),
  )
}

function scriptsOf(text: string, key: string): string[] {
  const scripts = valueAt(tryParseJson(text), key)
  // `npm init` writes a test script that only fails.
  const isReal = ([, line]: [string, unknown]): boolean => !String(line).includes('no test specified')
  return Object.entries(isJsonObject(scripts) ? scripts : {})
    .filter(isReal)
    .map(([name]) => name)
}

const targetsOf = (text: string): string[] =>
  [...text.matchAll(/^@?([\w-]+)[\w \t*+-]*:(?!:?=)/gm)].map(([, name]) => name as string)

function node({has, read}: Folder): Commands {
  const manifest = read('package.json')
  const lockfiles = {pnpm: /^pnpm-lock\.yaml$/, yarn: /^yarn\.lock$/, bun: /^bun\.lockb?$/}
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(valueAt(tryParseJson(manifest), 'packageManager')))?.[1]
  const tool = declared ?? Object.entries(lockfiles).find(([, name]) => has(name))?.[0] ?? 'npm'
  // `bun test` is Bun's own runner, and not the script.
  const commandFor = (task: string): string =>
    task === 'test' && tool !== 'bun' ? `${tool} test` : `${tool} run ${task}`
  return {install: `${tool} install`, ...fromTasks(scriptsOf(manifest, 'scripts'), commandFor)}
}

function python({has, read}: Folder): Commands {
  const config = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'].map(read).join()
  const tool = ['uv', 'poetry', 'pdm'].find((name) => has(`${name}.lock`))
  const run = (line: string, used: boolean): string | undefined =>
    used ? `${tool ? `${tool} run ` : ''}${line}` : undefined
  const isInstallable = has(/^(pyproject\.toml|setup\.py|requirements\.txt)$/)
  const pip = has('requirements.txt') ? 'pip install -r requirements.txt' : 'pip install -e .'
  return {
    install: tool ? `${tool} ${tool === 'uv' ? 'sync' : 'install'}` : isInstallable ? pip : undefined,
    test:
      run('pytest', /pytest/.test(config) || has(/^(pytest\.ini|conftest\.py)$/)) ??
      run('python manage.py test', has('manage.py')) ??
      run('tox', has('tox.ini')),
    lint: run('ruff check .', /\bruff\b/.test(config) || has(/^\.?ruff\.toml$/)),
    typecheck: run('mypy .', /\bmypy\b/.test(config) || has('mypy.ini')),
  }
}

function ruby({has}: Folder): Commands {
  const rake = has('Rakefile') ? 'bundle exec rake test' : undefined
  return {install: 'bundle install', test: has('spec') || has('.rspec') ? 'bundle exec rspec' : rake}
}

function jvm(wrapper: string, tool: string, build: string): (folder: Folder) => Commands {
  return ({has}) => {
    const program = has(wrapper) ? `./${wrapper}` : tool
    return {build: `${program} ${build}`, test: `${program} test`}
  }
}

function taskFile(tool: string, names: string[]): (folder: Folder) => Commands {
  return ({read}) => fromTasks(targetsOf(names.map(read).join('\n')), (task) => `${tool} ${task}`)
}

/** Each kind of project: the file that marks it, and its commands. A project's own task file comes first. */
const KINDS: [marker: RegExp, commands: (folder: Folder) => Commands][] = [
  [/^(GNUm|[Mm])akefile$/, taskFile('make', ['GNUmakefile', 'Makefile', 'makefile'])],
  [/^[Jj]ustfile$/, taskFile('just', ['justfile', 'Justfile'])],
  [/^package\.json$/, node],
  [/^deno\.json$/, ({read}) => fromTasks(scriptsOf(read('deno.json'), 'tasks'), (task) => `deno task ${task}`)],
  [/^(pyproject\.toml|setup\.(py|cfg)|requirements\.txt|(pytest|tox)\.ini|conftest\.py)$/, python],
  [/^Cargo\.toml$/, () => ({build: 'cargo build', test: 'cargo test', lint: 'cargo clippy', format: 'cargo fmt'})],
  [/^go\.mod$/, () => ({build: 'go build ./...', test: 'go test ./...', lint: 'go vet ./...'})],
  [/^pom\.xml$/, jvm('mvnw', 'mvn', 'package')],
  [/^(build|settings)\.gradle(\.kts)?$/, jvm('gradlew', 'gradle', 'build')],
  [/^Gemfile$/, ruby],
  [/^composer\.json$/, ({read}) => fromTasks(scriptsOf(read('composer.json'), 'scripts'), (t) => `composer run ${t}`)],
  [/^CMakeLists\.txt$/, () => ({build: 'cmake -B build && cmake --build build', test: 'ctest --test-dir build'})],
  [/\.(sln|[cf]sproj)$/, () => ({build: 'dotnet build', test: 'dotnet test'})],
  [/^mix\.exs$/, () => ({install: 'mix deps.get', build: 'mix compile', test: 'mix test'})],
  [/^Package\.swift$/, () => ({build: 'swift build', test: 'swift test'})],
]

/** The commands that a folder's own files declare or imply, by purpose. None is run. */
export function findCommands(folder: Folder): {purpose: string; command: string}[] {
  const found = KINDS.filter(([marker]) => folder.has(marker)).map(([, commands]) => commands(folder))
  return PURPOSES.flatMap((purpose) => found.flatMap(({[purpose]: command}) => (command ? [{purpose, command}] : [])))
}

/** How the project in a folder is tested, as far as its files say. It starts no process. */
export function testCommandOf(folder: string): string | undefined {
  return findCommands(folderAt(folder)).find(({purpose}) => purpose === 'test')?.command
}

/** The `scripts` of a folder's package.json. */
export function packageScripts(folder: string): JsonObject {
  const scripts = valueAt(tryParseJson(textIfReadable(path.join(folder, 'package.json')) ?? ''), 'scripts')
  return isJsonObject(scripts) ? scripts : {}
}

/** A project's command as it can be run here, without a Python runner that is not installed. `missing` is not on PATH. */
export function asInstalled(command: string, folder: string, env: Env): {command: string; missing?: string} {
  const [program = ''] = command.split(' ')
  if (program.includes('/') || findProgram(program, env)) return {command}
  const bare = command.replace(/^(uv|poetry|pdm) run /, '')
  const inEnvironment = `.venv/bin/${bare}`
  if (fs.existsSync(path.join(folder, inEnvironment.replace(/ .*/, '')))) return {command: inEnvironment}
  return bare === command ? {command, missing: program} : asInstalled(bare, folder, env)
}
