import fs from 'node:fs'
import path from 'node:path'
import {UsageError} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import {listFolder, statOf, writeAtomically} from '../../platform/files.js'
import {PLUGIN_API_VERSION} from '../../plugin/types.js'
import {type Sample, samplesOf} from './samples.js'

export interface Scaffold {
  name: string
  folderName: string
  root: string
  command: string
}

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`

function packageFiles(name: string, samples: Sample[], {places, version}: Host): Record<string, string> {
  const ours = (file: string): string => fs.readFileSync(path.join(places.packageRoot, file), 'utf8')
  const {engines, dependencies, devDependencies} = JSON.parse(ours('package.json'))
  const typings = listFolder(path.join(places.packageRoot, 'dist/types/plugin')).map((entry) => `plugin/${entry.name}`)
  const hooks = samples.find((sample) => sample.hooks)?.hooks
  const cc = samples.some((sample) => sample.cc) ? Object.assign({}, ...samples.map((sample) => sample.cc)) : undefined
  return {
    'package.json': json({
      name,
      version: '0.1.0',
      description: 'A plugin for cc',
      keywords: ['oclif-plugin', 'cc-plugin'],
      type: 'module',
      engines,
      files: ['dist', 'oclif.manifest.json'],
      scripts: {
        build: 'tsc',
        test: 'tsc && node --test',
        prepare: 'tsc',
        prepack: 'tsc && node scripts/manifest.js',
        postpack: 'rm -f oclif.manifest.json',
      },
      oclif: {commands: './dist/commands', hooks, cc},
      dependencies: {'@oclif/core': dependencies['@oclif/core']},
      devDependencies: {
        '@types/node': devDependencies['@types/node'],
        'cc-agent': 'file:vendor/cc-agent',
        typescript: devDependencies.typescript,
      },
    }),
    'tsconfig.json': json({
      compilerOptions: {
        target: 'ES2023',
        module: 'nodenext',
        strict: true,
        skipLibCheck: true,
        types: ['node'],
        rootDir: 'src',
        outDir: 'dist',
      },
      include: ['src'],
    }),
    '.gitignore': 'node_modules\ndist\noclif.manifest.json\n*.tgz\n',
    // A copy, so that an author needs neither all of cc as a dependency nor this machine's path to it.
    'vendor/cc-agent/package.json': json({
      name: 'cc-agent',
      version,
      private: true,
      exports: {'./plugin': './plugin.js'},
    }),
    'vendor/cc-agent/plugin.js': ours('dist/plugin-api.js'),
    'vendor/cc-agent/plugin.d.ts': ours('dist/types/plugin-api.d.ts'),
    ...Object.fromEntries(typings.map((file) => [`vendor/cc-agent/${file}`, ours(`dist/types/${file}`)])),
  }
}

const MANIFEST_SCRIPT = `// cc lists a plugin's commands from this file, without running its code.
import {writeFileSync} from 'node:fs'
import {Plugin, settings} from '@oclif/core'

settings.enableAutoTranspile = false
const plugin = new Plugin({root: process.cwd(), ignoreManifest: true, errorOnManifestCreate: true})
await plugin.load()
writeFileSync('oclif.manifest.json', JSON.stringify(plugin.manifest, null, 2))
`

const COMMAND = `import {Args, Command} from '@oclif/core'
import type {Conversation, SlashOptions} from 'cc-agent/plugin'

export default class Greet extends Command {
  static description = 'Say hello, and count the messages so far'
  static slash: SlashOptions = {argumentHint: '[name]', apiVersion: ${PLUGIN_API_VERSION}}
  static args = {name: Args.string({description: 'Whom to greet', default: 'world'})}

  /** Set when this runs as a slash command. */
  declare cc?: Conversation

  async run(): Promise<void> {
    const {args} = await this.parse(Greet)
    this.log(\`Hello, \${args.name}.\`)
    if (this.cc) this.log(\`Messages so far: \${this.cc.messages().length}\`)
  }
}
`

const testOf = (built: string): string => `import assert from 'node:assert/strict'
import {test} from 'node:test'
import {testCommand} from 'cc-agent/plugin'
import Greet from '${built}'

test('greets, and counts the messages', async () => {
  const messages = [{role: 'user', text: 'Fix the build', tools: []}]
  const {output} = await testCommand(Greet, {args: ['team'], messages})
  assert.equal(output, 'Hello, team.\\nMessages so far: 1\\n')
})
`

const readmeOf = ({name, command}: Scaffold): string => `# ${name}

A plugin for \`cc\`. After \`cc plugins install ${name}\`, type \`/${command}\` in a conversation, or \`cc ${command}\` in a shell.

To work on it: \`npm install\`, \`npm test\` and \`cc plugins link\`. After a change, run \`npm run build\` and type \`/reload-plugins\`. Before \`npm publish\`, run \`cc plugins validate\`.
`

/** Writes a plugin into a new folder under `parent`. */
export function scaffoldPlugin(name: string, parent: string, host: Host, kinds: string[] = []): Scaffold {
  const folderName = /^(?:@[a-z\d][a-z\d._-]*\/)?([a-z\d][a-z\d_-]{0,99})$/.exec(name)?.[1]
  if (!folderName)
    throw new UsageError(
      `"${name}" cannot name a plugin. Use small letters, digits, - and _, as in standup or @team/standup.`,
    )
  const root = path.join(parent, folderName)
  if (statOf(root)?.isFile() || listFolder(root).length > 0)
    throw new UsageError(`${root} exists already. Choose another name, or another folder to run this in.`)
  const command = folderName.replace(/^(cc-)?(plugin-)?(?=[a-z\d])/, '')
  const made = {name, folderName, root, command}
  const samples = samplesOf(kinds, command)
  const files: Record<string, string> = {
    ...Object.assign({}, ...samples.map((sample) => sample.files)),
    ...packageFiles(name, samples, host),
    'README.md': readmeOf(made),
    'scripts/manifest.js': MANIFEST_SCRIPT,
    [`src/commands/${command}.ts`]: COMMAND,
    [`test/${command}.test.js`]: testOf(`../dist/commands/${command}.js`),
  }
  for (const [file, text] of Object.entries(files)) writeAtomically(path.join(root, file), text, {shared: true})
  return made
}
