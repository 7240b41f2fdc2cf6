// The library's entry for ESM, and its typings.
import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

const ESM_ENTRY = `import library from './index.js'

export const {run, openConversation} = library
export default library
`

/** The public types and all that they import, but for flag-options.ts, whose typings are written from the flags. */
function typeSources(file, found = new Set()) {
  if (found.has(file) || file.endsWith('flag-options.ts')) return found
  found.add(file)
  for (const [, specifier] of fs.readFileSync(file, 'utf8').matchAll(/ from '(\.[^']+)\.js'/g))
    typeSources(path.join(path.dirname(file), `${specifier}.ts`), found)
  return found
}

function typeOf({type, multiple, optionalValue, helpValue = ''}) {
  if (type !== 'string') return type === 'boolean' ? 'boolean' : 'number'
  const others = [
    optionalValue && 'boolean',
    /JSON/.test(helpValue) && 'object',
    /DURATION/.test(helpValue) && 'number',
  ]
  const one = ['string', ...others.filter(Boolean)].join(' | ')
  return multiple ? `${one} | readonly (${one})[]` : one
}

function optionTypings(flagsByOption) {
  const members = [...flagsByOption]
    .filter(([option]) => option !== 'tools')
    .map(([option, {flag}]) => `  /** ${flag.description} */\n  ${option}?: ${typeOf(flag)}\n`)
  return `/** The flags of \`cc agent -p\`, in camel case. */\nexport interface FlagOptions {\n${members.join('')}}\n`
}

export function finishLibrary(root, flagsByOption) {
  const write = (name, text) => fs.writeFileSync(path.join(root, 'dist', name), text)
  const sources = [...typeSources(path.join(root, 'src', 'index.ts'))]
  const options = ['--ignoreConfig', '--noCheck', '--noResolve', '--declaration', '--emitDeclarationOnly']
  const folders = ['--rootDir', 'src', '--outDir', 'dist/types']
  execFileSync(path.join(root, 'node_modules', '.bin', 'tsc'), [...sources, ...options, ...folders], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  })
  write('types/library/flag-options.d.ts', optionTypings(flagsByOption))
  write('types/index.d.mts', "export * from './index.js'\n")
  write('index.mjs', ESM_ENTRY)
}
