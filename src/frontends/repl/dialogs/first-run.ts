import type {Project} from '../../../config/project.js'
import {messageOf} from '../../../core/errors.js'
import {
  type Endpoint,
  endpointOf,
  listModels,
  PROVIDERS,
  providerNamed,
  storeProvider,
} from '../../../engine/providers/index.js'
import type {Asking, Prompter} from './prompter.js'

type Answers = Parameters<typeof storeProvider>[1]

const OWN_SERVER = {label: 'Another server', description: "One that speaks OpenAI's API, such as vLLM or a gateway"}

/** Where to send requests, and with which key. A key in the environment is used, and not copied. */
async function askForEndpoint(project: Project, prompter: Prompter): Promise<Answers | undefined> {
  const choices = PROVIDERS.map(({name, label, needsKey}) => {
    const {key} = endpointOf(project, {provider: name})
    const description = key ? `Uses the key in ${key.source}` : needsKey ? 'Needs an API key' : 'Local models; no key'
    return {label, description, asksForKey: needsKey && !key}
  })
  const [picked] = (await prompter.pick('Which provider should cc use?', [...choices, OWN_SERVER])) ?? []
  if (picked === undefined) return undefined
  const row = PROVIDERS[picked]
  if (row && !choices[picked]?.asksForKey) return {provider: row.name}
  const baseUrl = row ? undefined : await prompter.type('Its base URL:')
  if (!row && !baseUrl) return undefined
  const apiKey = await prompter.type(row ? `Your ${row.label} API key:` : 'Its API key, if any:', {secret: true})
  return apiKey === undefined ? undefined : {provider: row?.name ?? 'openai', baseUrl, apiKey: apiKey || undefined}
}

function endpointFor(project: Project, {provider, baseUrl, apiKey}: Answers): Endpoint {
  const endpoint = endpointOf(project, {provider, baseUrl})
  if (apiKey) return {...endpoint, key: {value: apiKey, source: 'what you typed'}}
  return baseUrl ? {...endpoint, key: undefined} : endpoint
}

/** A hosted provider lists many models that cannot drive an agent, so there we offer our own short list. */
async function modelsAt(endpoint: Endpoint): Promise<readonly string[]> {
  const listed = await listModels(endpoint)
  return (endpoint.isCustom || !endpoint.row.needsKey) && listed?.length ? listed : endpoint.row.models
}

async function askForModel(models: readonly string[], prompter: Prompter): Promise<string | undefined> {
  const choices = [...models, 'Another…'].map((label) => ({label}))
  const [picked] = (await prompter.pick('Which model?', choices)) ?? []
  return picked === undefined ? undefined : (models[picked] ?? ((await prompter.type('Its name:')) || undefined))
}

/** The first run: asks for a provider, key and model, tries them at no cost, and stores them. */
export async function setUpProvider(project: Project, {converse, scrollback, signal}: Asking): Promise<void> {
  for (;;) {
    const answers = await converse(signal, (prompter) => askForEndpoint(project, prompter))
    if (!answers) break
    let {models} = providerNamed(answers.provider)
    let endpoint: Endpoint | undefined
    try {
      endpoint = endpointFor(project, answers)
      scrollback.notice(`Trying ${new URL(endpoint.baseUrl).host}…`)
      models = await modelsAt(endpoint)
    } catch (error) {
      scrollback.fail(messageOf(error))
      if (!endpoint) continue
      const choices = [{label: 'Choose again'}, {label: 'Keep it anyway'}]
      if ((await converse(signal, (prompter) => prompter.pick('What now?', choices)))?.[0] !== 1) continue
    }
    const model = await converse(signal, (prompter) => askForModel(models, prompter))
    if (model === undefined) continue
    const file = await storeProvider(project, {...answers, model})
    return scrollback.notice(`Saved in ${file}. /provider and /model change it.`)
  }
  scrollback.notice('Nothing was saved, so this run uses a local Ollama. /provider chooses another.')
}
