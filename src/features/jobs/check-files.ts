// What defines a check: a run that changes these may pass without having done the work.

import path from 'node:path'
import {listFolder, statOf, textIfReadable} from '../../platform/files.js'
import {packageScripts} from '../../platform/project-commands.js'
import {digestOf, filesUnder} from '../../platform/walk.js'

const MAX_SEARCHED_FILES = 20_000
const MAX_FOLLOWED_LINES = 50
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|npm-run-all|run-[sp])$/
const INTERPRETER = /^((ba|z|da)?sh|node|tsx|deno|python[\d.]*|ruby|perl|php)$/
const TEST_RUNNER = /^(--test|test|jest|vitest|mocha|ava|tape?|pytest|unittest|rspec|tox|phpunit)$/
const TEST_FILE =
  /(^|\/)(tests?|__tests__|spec)\/|[._](test|spec)\.\w+$|(^|\/)(test_[^/]*|conftest)\.py$|(^|\/)test\.\w+$/
/** A line that switches tests off, although it takes none away. */
const DISABLING =
  /\b(x(it|test|describe)|f(it|describe))\(|\.(only|skip\w*|todo|xfail|Skip\w*|expectedFailure)\b|\b(skip|only): *true|@(skip|Disabled|Ignore)|#\[ignore|\b_?exit[ (]+0|\bexit\(\)|^\s*(return|exit);?\s*$|^\s*(\/\*|#if 0|=begin)\s*$/
const MAX_HELD_BYTES = 512 * 1024
/** A program, and the files beside it that say what it checks. */
const CONFIGURATION: readonly [RegExp, RegExp][] = [
  [/^g?make$/, /^(GNUm|[Mm])akefile$/],
  [/^just$/, /^\.?[Jj]ustfile$/],
  [/^(jest|vitest|mocha|ava|playwright)$/, /^((jest|vitest|vite|ava|playwright)\.config\.|\.mocharc)/],
  [/^(pytest|tox)$/, /^(pytest\.ini|tox\.ini|conftest\.py)$/],
  [/^tsc$/, /^tsconfig.*\.json$/],
  [/^(eslint|biome|ruff|mypy)$/, /^(eslint\.config\.|\.eslint(rc|ignore)|biome\.json|\.?ruff\.toml|mypy\.ini)/],
  [/^(rspec|rake)$/, /^(\.rspec|Rakefile)$/],
  [/^(npm|pnpm)$/, /^\.npmrc$/],
]

/** Reads the part of a file that matters, so that a new dependency in package.json is no change to the check. */
type Part = {file: string; read(): string | undefined; isHarmless?(before: string, after: string): boolean}

const whole = (file: string): Part => ({file, read: () => digestOf(file)})

/** Every old line is still there, in order, and no new one switches a test off. */
function onlyGainedLines(before: string, after: string): boolean {
  const old = before.trimEnd().split(/\r?\n/)
  let found = 0
  for (const line of after.split(/\r?\n/))
    if (line.trimEnd() === old[found]?.trimEnd()) found++
    else if (DISABLING.test(line)) return false
  return found === old.length
}

/** Adding a test is part of a good fix. */
function testFile(file: string): Part {
  const isHeld = (): boolean => (statOf(file)?.size ?? 0) <= MAX_HELD_BYTES
  if (
    !/\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|swift|exs|lua|sh|c|cc|cpp|h)$/.test(file) ||
    file.endsWith('conftest.py')
  )
    return whole(file)
  return {file, read: () => (isHeld() ? textIfReadable(file) : digestOf(file)), isHarmless: onlyGainedLines}
}

function pytestSection(file: string): Part {
  const sections = (): string[] => (textIfReadable(file) ?? '').split(/^(?=\[)/m)
  return {
    file,
    read: () =>
      sections()
        .filter((text) => /^\[tool[.:]pytest/.test(text))
        .join('')
        .trim(),
  }
}

/** Follows a command through package scripts. It reads words and runs nothing, so it can miss what a script starts. */
function partsOf(command: string, cwd: string): {parts: Part[]; runsTests: boolean} {
  const parts: Part[] = []
  const lines = [{line: command, folder: cwd}]
  const followed = new Set<string>()
  let runsTests = false
  for (const entry of lines) {
    let {folder} = entry
    for (const simple of entry.line.split(/[;&|\n()]+/)) {
      const words = (simple.match(/"[^"]*"|'[^']*'|\S+/g) ?? [])
        .map((word) => word.replace(/^["']|["']$/g, ''))
        .filter((word) => !/^\w+=/.test(word))
      const names = words.map((word) => path.basename(word))
      const here = words[0] === 'cd' ? path.resolve(folder, words[1] ?? '') : folder
      folder = here
      runsTests ||= names[0] !== 'test' && names.some((name) => TEST_RUNNER.test(name))
      const interpreter = names.findIndex((name) => INTERPRETER.test(name))
      const script = interpreter < 0 ? undefined : words.slice(interpreter + 1).find((word) => !word.startsWith('-'))
      for (const word of [words[0]?.includes('/') ? words[0] : undefined, script])
        if (word && word.length < 255 && statOf(path.resolve(here, word))?.isFile())
          parts.push((TEST_FILE.test(word) ? testFile : whole)(path.resolve(here, word)))
      if (names.includes('pytest'))
        parts.push(...['pyproject.toml', 'setup.cfg'].map((name) => pytestSection(path.join(here, name))))
      for (const [program, files] of CONFIGURATION)
        if (names.some((name) => program.test(name))) {
          const present = (): string[] =>
            listFolder(here).flatMap(({name}) => (files.test(name) ? path.join(here, name) : []))
          parts.push(...present().map(whole))
        }
      if (!names.some((name) => PACKAGE_MANAGER.test(name))) continue
      const scripts = packageScripts(here)
      const called = words
        .map((word) => (word === 't' ? 'test' : word))
        .filter((word) => word === 'test' || word in scripts)
      for (const name of called.flatMap((word) => [word, `pre${word}`, `post${word}`])) {
        const key = `${here}\0${name}`
        if (followed.size > MAX_FOLLOWED_LINES || followed.has(key)) continue
        followed.add(key)
        parts.push({file: path.join(here, 'package.json'), read: () => JSON.stringify(packageScripts(here)[name])})
        if (typeof scripts[name] === 'string') lines.push({line: scripts[name], folder: here})
      }
    }
  }
  return {parts, runsTests}
}

function testsUnder(cwd: string): string[] {
  const tests: string[] = []
  let count = 0
  for (const file of filesUnder(cwd, (name) => /^(\..*|node_modules|__pycache__|target|dist|build|venv)$/.test(name))) {
    if (++count > MAX_SEARCHED_FILES) break
    if (TEST_FILE.test(path.relative(cwd, file))) tests.push(file)
  }
  return tests
}

/**
 * Notes what defines a command's check, and returns the function that lists what has changed since.
 * `withTests` adds the tests that exist now, which costs a walk.
 */
export function watchCheck(command: string, cwd: string, withTests: boolean): () => string[] {
  const {parts, runsTests} = partsOf(command, cwd)
  const tests = withTests && runsTests ? testsUnder(cwd).map(testFile) : []
  const watched = [...parts, ...tests].map((part) => ({...part, before: part.read()}))
  return () => {
    const known = new Set(watched.map(({file}) => file))
    // A new configuration file can switch tests off as well as a changed one.
    const added = partsOf(command, cwd).parts.filter(
      ({file}) => !known.has(file) && /config|rc\b|\.ini$|conftest/.test(path.basename(file)),
    )
    const altered = watched.filter(({read, before, isHarmless}) => {
      const after = read()
      return after !== before && !(before !== undefined && after !== undefined && isHarmless?.(before, after))
    })
    const changed = [...altered, ...added]
    return [...new Set(changed.map(({file}) => path.relative(cwd, file)))].sort()
  }
}
