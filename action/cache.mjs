// Names the cache entry that holds a build of cc, by everything that the build is made from.
import {createHash} from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import {fileURLToPath} from 'node:url'

const ROOT = fileURLToPath(new URL('..', import.meta.url))
const PLUGINS = fs.readdirSync(path.join(ROOT, 'plugins')).map((name) => `plugins/${name}`)
const SOURCES = [
  ...['action.yml', 'package-lock.json', 'tsconfig.json', 'bin', 'scripts'],
  ...['.', ...PLUGINS].flatMap((folder) => [`${folder}/package.json`, `${folder}/src`]),
]
const BUILT = ['node_modules', ...['.', ...PLUGINS].map((folder) => `${folder}/dist`)]

const filesIn = (file) =>
  fs.statSync(file).isDirectory() ? fs.readdirSync(file).flatMap((name) => filesIn(path.join(file, name))) : [file]

const hash = createHash('sha256')
for (const file of SOURCES.flatMap((name) => filesIn(path.join(ROOT, name))).sort())
  hash.update(`${path.relative(ROOT, file)}\0`).update(fs.readFileSync(file))

// The code cache belongs to one version of Node, and ripgrep to one kind of machine.
const key = ['cc', process.platform, process.arch, process.version, hash.digest('hex')].join('-')
const paths = BUILT.map((name) => path.join(ROOT, name))
fs.appendFileSync(process.env.GITHUB_OUTPUT, `key=${key}\npaths<<END\n${paths.join('\n')}\nEND\n`)
