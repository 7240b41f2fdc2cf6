import {Args, Flags} from '@oclif/core'
import {CcError, UsageError} from '../core/errors.js'
import {isJsonObject} from '../core/json.js'
import {formatTable} from '../core/table.js'
import {oneLine} from '../core/text.js'
import {maskSetting} from '../engine/providers/secrets.js'
import {displayPath} from '../platform/paths.js'
import {CcCommand} from './command.js'
import {definitionAt, isMerged, setSetting, settingPath, valueUnder, type WritableScope} from './config-edit.js'

export const keyArg = {
  key: Args.string({description: 'A dotted name, such as llm.model', required: true, ignoreStdin: true}),
}

export const scopeFlag = {
  scope: Flags.option({
    options: ['config', 'user', 'project', 'local'] as const,
    default: 'config',
    description: "Which file: cc's config.json, or the user's, the project's or the local settings in .claude",
  })(),
}

const shown = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))

function leavesOf(value: unknown, path: string[]): [key: string, value: unknown][] {
  if (!isJsonObject(value)) return value === undefined || value === null ? [] : [[path.join('.'), value]]
  return Object.entries(value).flatMap(([name, inner]) => leavesOf(inner, [...path, name]))
}

/** The base of the `cc config` commands. Whatever they print has its keys masked. */
export abstract class ConfigCommand extends CcCommand {
  /** The settings in force under a path, each with its file. A list is in force from every file that has one. */
  private settingsUnder(path: string[]): {key: string; value: unknown; file: string}[] {
    const {settings} = this.openProject()
    const all = settings.layers.flatMap(({values, file}) =>
      leavesOf(valueUnder(values, path), path).map(([key, value]) => ({key, value: maskSetting(key, value), file})),
    )
    const seen = new Set(['version', '$schema'])
    return all
      .filter(({key, value}) => (!seen.has(key) && seen.add(key)) || isMerged(settings, key, value))
      .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
  }

  protected list(json: boolean | undefined, path: string[] = []): void {
    const settings = this.settingsUnder(path)
    const {workspace, trust} = this.openProject()
    if (trust.withheld.length > 0) this.warn(`Left out until the project is trusted: ${trust.withheld.join('; ')}.`)
    const rows = settings.map(({key, value, file}) => [
      key,
      oneLine(shown(value), 48),
      displayPath(file, workspace.cwd),
    ])
    this.report(
      json,
      settings,
      () => formatTable(rows) || 'Nothing is set. Try "cc config set llm.provider anthropic".',
    )
  }

  protected get(json: boolean | undefined, typed: string): void {
    const path = settingPath(typed)
    const key = path.join('.')
    const found = this.settingsUnder(path)
    const [first] = found
    if (!first) {
      const fallback = definitionAt(this.openProject().settings, key)?.default
      const inForce = fallback === undefined ? '' : `, so it is ${shown(fallback)}`
      throw new CcError(`${key} is not set${inForce}. "cc config list" shows what is.`)
    }
    if (first.key !== key) {
      this.list(json, path)
      return
    }
    const value = Array.isArray(first.value) ? found.flatMap((setting) => setting.value) : first.value
    this.report(json, {...first, value}, () => shown(value))
  }

  protected async set(json: boolean | undefined, scope: WritableScope, typed: string, given: string): Promise<void> {
    const path = settingPath(typed)
    const value = given === '-' ? await this.readPipedValue() : given
    if (value.trim() === '') throw new UsageError(`The value is empty. To remove it, run "cc config unset ${typed}".`)
    const {caveats, ...saved} = await setSetting(this.openProject(), scope, path, value)
    for (const caveat of caveats) this.warn(caveat)
    const later =
      this.live && path[0] === 'llm' && path[1] !== 'pricing'
        ? ' It applies from the next start; /model and /provider act now.'
        : ''
    this.report(json, saved, () => `Set ${saved.key} to ${shown(saved.value)} in ${saved.file}.${later}`)
  }

  private async readPipedValue(): Promise<string> {
    if (this.live) throw new UsageError('A conversation has no stdin to read. Run "cc config set" in a shell.')
    if (process.stdin.isTTY) process.stderr.write('Paste the value, then press Enter and Ctrl-D.\n')
    return (await (await import('node:stream/consumers')).text(process.stdin)).trim()
  }
}
