import fs from 'node:fs'
import path from 'node:path'
import {isJsonObject, type JsonObject, tryParseJson, valueAt} from '../core/json.js'
import {readUserFile} from './files.js'

const LOCKFILES = {'pnpm-lock.yaml': 'pnpm test', 'yarn.lock': 'yarn test', 'bun.lock': 'bun run test'}
/** A file, what it must hold, and the command that follows from it. */
const SIGNS: readonly [string, RegExp, string][] = [
  ['Makefile', /^test\s*:/m, 'make test'],
  ['Cargo.toml', /^/, 'cargo test'],
  ['go.mod', /^/, 'go test ./...'],
  ['pytest.ini', /^/, 'pytest'],
  ['conftest.py', /^/, 'pytest'],
  ['pyproject.toml', /pytest/, 'pytest'],
  ['setup.cfg', /pytest/, 'pytest'],
  ['tox.ini', /pytest/, 'pytest'],
  ['pom.xml', /^/, 'mvn test'],
  ['gradlew', /^/, './gradlew test'],
  ['mix.exs', /^/, 'mix test'],
  ['.rspec', /^/, 'bundle exec rspec'],
  ['Makefile', /^check\s*:/m, 'make check'],
]

/** Undefined for a file that is missing or cannot be read. */
export function textIfReadable(file: string): string | undefined {
  try {
    return readUserFile(file)
  } catch {
    return undefined
  }
}

/** The `scripts` of a folder's package.json. */
export function packageScripts(folder: string): JsonObject {
  const scripts = valueAt(tryParseJson(textIfReadable(path.join(folder, 'package.json')) ?? ''), 'scripts')
  return isJsonObject(scripts) ? scripts : {}
}

/** How the project in a folder is tested, as far as its files say. It starts no process. */
export function testCommandOf(folder: string): string | undefined {
  const {test} = packageScripts(folder)
  if (typeof test === 'string' && test.trim() !== '' && !test.includes('no test specified'))
    return Object.entries(LOCKFILES).find(([name]) => fs.existsSync(path.join(folder, name)))?.[1] ?? 'npm test'
  return SIGNS.find(([name, sign]) => {
    const text = textIfReadable(path.join(folder, name))
    return text !== undefined && sign.test(text)
  })?.[2]
}
