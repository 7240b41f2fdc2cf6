// `cc plugins validate`: reads a plugin as a run would, and also imports all of its code.
import path from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import type {Interfaces} from '@oclif/core'
import {loadDefinitions} from '../../config/definitions.js'
import type {Project} from '../../config/project.js'
import {valueProblem} from '../../config/setting-values.js'
import type {Bundle, PluginModule} from '../../core/bundle.js'
import {messageOf, UsageError} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import {tryParseJson, valueAt} from '../../core/json.js'
import {plural} from '../../core/text.js'
import type {Call} from '../../engine/commands/index.js'
import {loadHooks} from '../../engine/hooks/index.js'
import {lintRules} from '../../engine/permissions/index.js'
import {findDefinitions} from '../../features/mcp/index.js'
import {readUserFile, statOf} from '../../platform/files.js'
import {isInside, resolveTyped} from '../../platform/paths.js'
import {runProcess} from '../../platform/process.js'
import {nameIn} from './claude/contents.js'
import {ClaudePlugin} from './claude/plugin.js'
import {summaryOfClaudePlugin} from './claude/summary.js'
import {isClaudeFormat, MARKDOWN_FOLDERS, refuseMarketplace} from './format.js'
import type {LoadedPlugins} from './loaded.js'
import {MANIFEST} from './manifest.js'
import {bundleOf} from './parts.js'
import {CcPlugin, IMPORT_LIMIT_MS} from './plugin.js'
import {describeSummary, type Summary, summaryOf} from './summary.js'
import {toolsOf} from './tools.js'

const PACK_LIMIT_MS = 60_000

/** The fields of a command that cc acts on. */
const essenceOf = (commands: Record<string, object> = {}): unknown =>
  JSON.parse(
    JSON.stringify(
      Object.entries(commands)
        .sort()
        .map(([id, command]) => [id, ...['slash', 'tool', 'flags', 'args'].map((key) => valueAt(command, key))]),
    ),
  )

function manifestErrors({root, manifest}: CcPlugin): string[] {
  const text = readUserFile(path.join(root, MANIFEST))
  if (text === undefined || !manifest) return []
  const stored = tryParseJson(text) as Interfaces.Manifest | undefined
  return stored && isDeepStrictEqual(essenceOf(stored.commands), essenceOf(manifest.commands))
    ? []
    : [`${MANIFEST} does not match the commands, and cc would go by it. Write it again, or delete it.`]
}

async function exportError(module: PluginModule, member: string | undefined): Promise<string[]> {
  const check = (exported: unknown): void => {
    const fits = typeof exported === 'function' ? member !== 'send' : member && Reflect.has(Object(exported), member)
    if (!fits) throw new Error(`its default export ${member ? `has no ${member}()` : 'is not a function'}`)
  }
  const expiry = new AbortController()
  const timer = setTimeout(() => expiry.abort(new Error('its import does not end')), IMPORT_LIMIT_MS)
  return module
    .run(check, {signal: expiry.signal, warn: () => {}})
    .then(
      () => [],
      (error: unknown) => [`${module.file}: ${messageOf(error)}`],
    )
    .finally(() => clearTimeout(timer))
}

async function codeErrors({hooks = [], providers = [], observer}: Bundle): Promise<string[]> {
  const errors = await Promise.all([
    ...hooks.map(({module}) => exportError(module, undefined)),
    ...(observer ? [exportError(observer, undefined)] : []),
    ...providers.map(({module, wire}) => exportError(module, wire ? 'send' : 'stream')),
  ])
  return errors.flat()
}

function settingErrors({settings = [], activatedBy = []}: Bundle): string[] {
  const defaults = settings.flatMap((each) =>
    each.default === undefined ? [] : (valueProblem(each, each.default) ?? []),
  )
  const unknown = activatedBy.filter(
    (name) => !name.startsWith('$') && !settings.some(({key}) => key.endsWith(`.${name}`)),
  )
  return [
    ...defaults.map((problem) => `A default does not fit its schema: ${problem}`),
    ...unknown.map((name) => `"oclif.cc.activatedBy" names ${name}, which is not one of its settings.`),
  ]
}

/** What the readers of a run would say about this plugin's files. */
function readerErrors(project: Project, root: string): string[] {
  const said: string[] = []
  const readers = [
    () => loadHooks(project).problems,
    () => lintRules(project).problems.map(({source, message}) => (source ? `${source}: ${message}` : message)),
    () => findDefinitions(project, {}, (text) => said.push(text)) && [],
    ...MARKDOWN_FOLDERS.map((kind) => () => loadDefinitions(project, kind).problems),
  ]
  for (const read of readers)
    try {
      said.push(...read())
    } catch (error) {
      said.push(messageOf(error))
    }
  return said.filter((text) => text.includes(root + path.sep))
}

/** What works from the author's folder, and would be missing from the package. */
async function packErrors(
  plugin: CcPlugin,
  {hooks = [], providers = [], observer}: Bundle,
  env: Env,
): Promise<string[]> {
  const {root, commandsDir, markdown} = plugin
  const args = ['pack', '--dry-run', '--json', '--ignore-scripts']
  const {stdout, stderr} = await runProcess('npm', args, {cwd: root, env, timeoutMs: PACK_LIMIT_MS})
  // Some versions of npm run "prepare" all the same, whose output comes first.
  const listed = tryParseJson(String(stdout).replace(/^[\s\S]*?(?=^\[$)/m, ''))
  if (!Array.isArray(listed)) return [`"npm pack" fails: ${String(stderr).trim() || stdout}`]
  const packed = (listed[0].files as {path: string}[]).map((file) => path.join(root, file.path))
  const served = JSON.stringify(plugin.parts.values.mcpServers ?? {}).match(/"[^"]*"/g) ?? []
  const needed = [
    commandsDir,
    markdown,
    ...[...hooks, ...providers].map(({module}) => module.file),
    ...(observer ? [observer.file] : []),
    ...served.map((text) => text.slice(1, -1)).filter((file) => file.startsWith(root + path.sep)),
  ]
  return needed
    .filter((each): each is string => each !== undefined && statOf(each) !== undefined)
    .filter((each) => !packed.some((file) => isInside(each, file)))
    .map((each) => `${path.relative(root, each)} would be left out of the package. Add it to "files" in package.json.`)
}

function warningsOf({commands, pjson}: CcPlugin, config: Interfaces.Config): string[] {
  const builtIn = commands.filter(({id}) => config.findCommand(id)?.pluginType === 'core')
  const bare = commands.filter(
    ({tool, description, summary}) => tool && !(valueAt(tool, 'description') ?? description ?? summary),
  )
  const hasOclif = ['dependencies', 'peerDependencies'].some((key) => valueAt(pjson, `${key}.@oclif/core`))
  return [
    ...builtIn.map(({id}) => `"cc ${id.replaceAll(':', ' ')}" is a built-in command, which will win.`),
    ...bare.map(({id}) => `The tool ${id} has no description, so the model will not know when to use it.`),
    ...(commands.length > 0 && !hasOclif
      ? ['"dependencies" lacks @oclif/core, which its commands need unless it is bundled.']
      : []),
  ]
}

/** Each error once, with its paths relative to the plugin. */
const distinctWithin = (root: string, errors: string[]): string[] => [
  ...new Set(errors.map((error) => error.replaceAll(root + path.sep, ''))),
]

function validateClaudePlugin(call: Call<{json?: boolean}>, root: string): number {
  const plugin = new ClaudePlugin({name: nameIn(root), root, origin: 'plugin-dir'}, call.host.places)
  const {summary, problems} = summaryOfClaudePlugin(plugin)
  const found = [
    ...(plugin.problem ? [plugin.problem] : []),
    ...readerErrors(call.openProject({bundles: [plugin.bundle]}), root),
  ]
  const errors = distinctWithin(root, found)
  const notLoaded = summary.notLoaded.filter((text) => !problems.includes(text))
  return report(call, {name: plugin.id, errors, warnings: [], commands: []}, {...summary, notLoaded})
}

export async function validate(call: Call<{json?: boolean}, {path: string}>, {config}: LoadedPlugins): Promise<number> {
  const {host, args} = call
  const root = resolveTyped(args.path, call.projectOptions.cwd, host.places.home)
  if (statOf(root)?.isDirectory() && isClaudeFormat(root)) return validateClaudePlugin(call, root)
  refuseMarketplace(root)
  const text = statOf(root)?.isDirectory() ? readUserFile(path.join(root, 'package.json')) : undefined
  if (text === undefined) throw new UsageError(`${root} has no package.json. Give the folder of a plugin.`)
  const plugin = new CcPlugin(String(valueAt(tryParseJson(text), 'name') ?? path.basename(root)), root, 'linked')
  plugin.options.ignoreManifest = true
  await plugin.load()
  const bundle = bundleOf(plugin, config)
  const tools = toolsOf([plugin])
  const summary = summaryOf(plugin, {...tools, clashes: []})
  const found = [
    ...(plugin.problem ? [plugin.problem.replace(/ (Update it, or tell|Repair \S+, or run) .*$/, '')] : []),
    ...tools.clashes.map((clash) => clash.text),
    ...manifestErrors(plugin),
    ...settingErrors(bundle),
    ...readerErrors(call.openProject({bundles: [{...bundle, activatedBy: undefined}]}), root),
    ...(await codeErrors(bundle)),
    ...(plugin.manifest ? await packErrors(plugin, bundle, host.env) : []),
  ]
  const errors = distinctWithin(root, found)
  const warnings = warningsOf(plugin, config)
  const commands = plugin.commands.map(({id}) => id)
  return report(call, {name: plugin.name, errors, warnings, commands}, summary)
}

type Findings = {name: string} & Record<'errors' | 'warnings' | 'commands', string[]>

function report(call: Call<{json?: boolean}>, {name, errors, warnings, commands}: Findings, summary: Summary): number {
  const valid = errors.length === 0
  call.report(call.flags.json, {name, valid, errors, warnings, commands, ...summary}, () =>
    [
      `${name} ${valid ? 'is valid' : `has ${plural(errors.length, 'error')}`}.`,
      ...(commands.length > 0 ? [`Commands: ${commands.join(', ')}`] : []),
      ...describeSummary(summary),
      ...errors.map((error) => `error: ${error}`),
      ...warnings.map((warning) => `warning: ${warning}`),
    ].join('\n  '),
  )
  return valid ? 0 : 1
}
