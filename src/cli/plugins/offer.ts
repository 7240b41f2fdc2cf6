import {ENABLED_PLUGINS} from '../../config/plugin-choice.js'
import type {Project} from '../../config/project.js'
import {messageOf} from '../../core/errors.js'
import type {Offer} from '../../engine/registry.js'
import {isNamed, knownMarketplaces} from './claude/marketplace.js'
import {installNeeded, RIGHTS_NOTICE} from './install.js'
import type {LoadedPlugins} from './loaded.js'
import {declaredSource, listedAs} from './needed.js'
import {PluginPolicy} from './policy.js'
import {describePlugin, reportPlugins} from './report.js'
import {describeSource} from './source.js'

/** Offers those of a project's missing plugins that can be fetched, and that the policy allows. */
export function offerToInstall(missing: string[], project: Project, plugins: LoadedPlugins): Offer | undefined {
  const policy = new PluginPolicy(project.host)
  const known = knownMarketplaces(project.host.places)
  const offered = missing.flatMap((id) => {
    const listed = listedAs(id)
    const source =
      listed && (known.find(isNamed(listed.marketplace))?.source ?? declaredSource(project, listed.marketplace))
    return source && !policy.objectionToClaudePlugin(listed, source) ? {id, source} : []
  })
  if (offered.length === 0) return undefined
  const install: Offer['choices'][number]['run'] = async ({say, warn, commands}) => {
    for (const {id} of offered) await installNeeded(id, project, warn).catch((error: unknown) => warn(messageOf(error)))
    await plugins.reload(project)
    const table = await commands()
    for (const report of reportPlugins(plugins.config, table, project))
      if (offered.some(({id}) => id === report.id)) say(describePlugin(report))
  }
  const decline = async (): Promise<void> => {
    await project.edit('local', () => offered.map(({id}) => ({path: [ENABLED_PLUGINS.key, id], value: false})))
  }
  return {
    lines: [
      'This project asks for plugins:',
      ...offered.map(({id, source}) => `  ${id}, from ${describeSource(source)}`),
      RIGHTS_NOTICE,
    ],
    question: 'Install them?',
    choices: [
      {label: 'Not now', description: '"cc plugins install" does it later'},
      {label: 'Yes, install them', description: 'They are on only where a project asks for them', run: install},
      {
        label: 'No, and do not ask again',
        description: 'Switches them off in .claude/settings.local.json',
        run: decline,
      },
    ],
  }
}
