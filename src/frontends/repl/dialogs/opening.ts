import type {Project} from '../../../config/project.js'
import {grantTrust, readGrants} from '../../../config/trust.js'
import {listGrants} from '../../../config/trust-report.js'
import type {RunOptions} from '../../../core/run-options.js'
import type {Setup} from '../../../engine/open.js'
import {chooseModel} from '../../../engine/providers/index.js'
import type {Asking} from './prompter.js'

/** No comes first, so that a stray Enter grants nothing. */
async function askTrust(project: Project, {converse, scrollback, signal}: Asking): Promise<void> {
  const {workspace, trust} = project
  const introduce = (): void => {
    const grants = listGrants(readGrants(project))
    const state = trust.lapsed ? 'has changed since you trusted it' : 'is not trusted yet'
    scrollback.warn(`${workspace.projectRoot} ${state}. It asks for:`)
    for (const [index, {file, key, summary}] of grants.entries())
      scrollback.say(`${file === grants[index - 1]?.file ? '' : `${file}\n`}  ${key}: ${summary}`)
  }
  const choices = [
    {label: 'No, go on without these', description: 'Its deny and ask rules still apply'},
    {label: 'Yes, trust it', description: 'Remembered until these change; "cc trust --revoke" forgets it'},
  ]
  const picked = await converse(signal, (prompter) => prompter.pick('Trust this project?', choices), introduce)
  if (picked?.[0] === 1) await grantTrust(project)
}

async function askOffers({registry}: Setup, project: Project, {converse, scrollback, signal}: Asking): Promise<void> {
  for (const {lines, question, choices} of await registry.offers(project)) {
    const introduce = (): void => scrollback.say(lines.join('\n'))
    const picked = await converse(signal, (prompter) => prompter.pick(question, choices), introduce)
    await choices[picked?.[0] ?? 0]?.run?.({
      say: (text) => scrollback.say(text),
      warn: (text) => scrollback.warn(text),
      commands: async () => (await registry.openCommands({project, warn: () => {}})).list(),
    })
  }
}

/** The questions whose answers shape the run, so that they come before it is opened. */
export async function askOpeningQuestions(
  setup: Setup,
  project: Project,
  options: RunOptions,
  asking: Asking,
): Promise<void> {
  if (project.trust.withheld.length > 0 && !project.safeMode) await askTrust(project, asking)
  await askOffers(setup, project, asking)
  if (chooseModel(project, options).unconfigured) await (await import('./first-run.js')).setUpProvider(project, asking)
}
