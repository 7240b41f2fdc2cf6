// `cc plugins marketplace …`
import {messageOf, UsageError} from '../../../core/errors.js'
import type {Places} from '../../../core/host.js'
import {oneLine, plural} from '../../../core/text.js'
import type {Call} from '../../../engine/commands/index.js'
import {PluginPolicy} from '../policy.js'
import {describeSource, typedSource} from '../source.js'
import {ClaudeInstaller} from './installer.js'
import {isNamed, knownMarketplaces, type Marketplace, readListing} from './marketplace.js'

type MarketplaceCall<Args> = Call<{json?: boolean}, Args>

function find(places: Places, name: string): Marketplace {
  const known = knownMarketplaces(places)
  const found = known.find(isNamed(name))
  if (found) return found
  const advice = known.length > 0 ? `You have: ${known.map((each) => each.name).join(', ')}.` : 'Add one first.'
  throw new UsageError(`There is no marketplace "${name}". ${advice}`)
}

function findOurs(places: Places, name: string, verb: string): Marketplace {
  const found = find(places, name)
  if (!found.foreign) return found
  throw new UsageError(
    `${found.name} is Claude Code's, and cc only reads it. Run "claude plugin marketplace ${verb} ${found.name}".`,
  )
}

function reportOf({name, source, location, foreign}: Marketplace, policy: PluginPolicy) {
  const report = {name, source: source && describeSource(source), origin: foreign ? 'claude-code' : 'added'}
  try {
    const plugins = readListing(location).plugins.map(({name, version, description}) => ({name, version, description}))
    return {...report, plugins, problem: policy.objectionToSource(source)?.message}
  } catch (error) {
    return {...report, plugins: [], problem: messageOf(error)}
  }
}

function show(call: MarketplaceCall<object>, marketplaces: Marketplace[], withPlugins = false): void {
  const policy = new PluginPolicy(call.host)
  const reports = marketplaces.map((each) => reportOf(each, policy))
  const lines = reports.flatMap(({name, source = 'an unknown source', origin, plugins, problem}) => [
    `${name}: ${plural(plugins.length, 'plugin')} from ${source}${origin === 'added' ? '' : " (Claude Code's)"}`,
    ...(problem ? [`  ${problem}`] : []),
    ...(withPlugins ? plugins : []).map(
      (each) => `  ${each.name}@${name}  ${oneLine(String(each.description ?? ''), 100)}`,
    ),
  ])
  call.report(
    call.flags.json,
    reports,
    () => lines.join('\n') || 'There is no marketplace. Add one with "cc plugins marketplace add".',
  )
}

export function list(call: MarketplaceCall<{name?: string}>): void {
  const {places} = call.host
  const {name} = call.args
  show(call, name ? [find(places, name)] : knownMarketplaces(places), Boolean(name))
}

export async function add(call: MarketplaceCall<{source: string}>): Promise<void> {
  const {host, args} = call
  const source = typedSource(args.source, call.projectOptions.cwd, host.places.home)
  if (!source) throw new UsageError(`"${args.source}" is no folder, URL or OWNER/REPO. Give one of those.`)
  const {name} = await new ClaudeInstaller(host, call.warn).addMarketplace(source)
  show(call, [find(host.places, name)])
  if (!call.flags.json) call.log(`See them with "cc plugins marketplace list ${name}".`)
}

/** One that fails stays as it is, and does not hold up the others. Returns whether all went well. */
export async function refresh(
  {host, warn}: Pick<Call, 'host' | 'warn'>,
  marketplaces: Marketplace[],
): Promise<boolean> {
  let allWell = true
  for (const {name, source, foreign} of marketplaces)
    try {
      if (source && !foreign) await new ClaudeInstaller(host, warn).addMarketplace(source, name)
    } catch (error) {
      warn(`${name} stays as it is: ${messageOf(error)}`)
      allWell = false
    }
  return allWell
}

export async function update(call: MarketplaceCall<{name?: string}>): Promise<number> {
  const {places} = call.host
  const {name} = call.args
  const chosen = name ? [findOurs(places, name, 'update')] : knownMarketplaces(places).filter(({foreign}) => !foreign)
  const allWell = await refresh(call, chosen)
  show(call, chosen)
  return allWell ? 0 : 1
}

export async function remove(call: MarketplaceCall<{name: string}>): Promise<void> {
  const {name} = findOurs(call.host.places, call.args.name, 'remove')
  const uninstalled = await new ClaudeInstaller(call.host, call.warn).removeMarketplace(name)
  const more = uninstalled.length > 0 ? `, and uninstalled ${uninstalled.join(', ')}` : ''
  call.report(call.flags.json, {name, uninstalled}, () => `Removed the marketplace ${name}${more}.`)
}
