import type {Project} from '../../config/project.js'
import {priceList} from '../../engine/pricing/index.js'
import {
  type Endpoint,
  endpointOf,
  keyProblem,
  listModels,
  type ModelChoice,
  maskKey,
  openProvider,
  retirementNotice,
  serverOf,
} from '../../engine/providers/index.js'
import {type Check, check, type Finding, failure, ok, warning} from './check.js'

function checkKey(endpoint: Endpoint): Finding {
  const {key, helper, row} = endpoint
  const problem = keyProblem(endpoint)
  if (problem) return failure(problem)
  if (helper) return ok(`The ${helper.source} gives it, and was not run.`)
  if (!key && row.plugin) return ok(`None is set; ${row.label} signs in at the first request.`)
  return ok(key ? `${maskKey(key.value)}, from ${key.source}` : 'None is set, and none is sent.')
}

async function checkServer(endpoint: Endpoint, {model}: ModelChoice): Promise<Finding> {
  const models = await listModels(endpoint)
  const server = serverOf(endpoint)
  if (!models) return warning(`${server} answers, but lists no models, so the key and the URL's path are untried.`)
  // A list may name only the dated form of a model.
  const isListed = models.some((name) => [name, name.replace(/-\d{8}$/, '')].includes(model.replace(/:latest$/, '')))
  if (isListed) return ok(`${server} answers, and offers ${model}.`)
  const some = models.length > 0 ? ` It has ${models.slice(0, 5).join(', ')}${models.length > 5 ? ', …' : '.'}` : ''
  return endpoint.row.name === 'ollama'
    ? failure(`${server} does not have ${model}. Run "ollama pull ${model}", or set llm.model.${some}`)
    : warning(`${server} answers, but does not list ${model}. Check the name.${some}`)
}

async function checkPrice({settings}: Project, {provider, model}: ModelChoice): Promise<Finding> {
  const rates = (await priceList(settings)(provider, model))?.(Date.now(), 0)
  if (!rates) return warning(`${model} is unpriced, so --max-budget-usd refuses it. Price it under llm.pricing.`)
  return ok(rates.input + rates.output === 0 ? 'Free' : `$${rates.input} in, $${rates.output} out, per million tokens`)
}

/** Nothing here is paid for: the server is only asked for its list of models. */
export async function providerChecks(project: Project, choose: () => ModelChoice, offline: boolean): Promise<Check[]> {
  const chosen = await check('provider', () => {
    const choice = choose()
    if (choice.fake) return ok(`The script ${choice.fake} stands in for a model.`)
    // Opening it reads the settings for retries and time-outs.
    openProvider(choice, project)
    const notice = choice.notice ?? retirementNotice(choice.model)
    const why = choice.unconfigured ? ', since nothing is configured' : ''
    return notice ? warning(notice) : ok(`${choice.provider}, with ${choice.model}${why}`)
  })
  if (chosen.some(({status}) => status === 'fail') || choose().fake) return chosen
  const choice = choose()
  const endpoint = endpointOf(project, choice)
  return [
    ...chosen,
    ...(await check('key', () => checkKey(endpoint))),
    ...(offline || endpoint.row.plugin || endpoint.helper || keyProblem(endpoint)
      ? []
      : await check('server', () => checkServer(endpoint, choice))),
    ...(await check('price', () => checkPrice(project, choice))),
  ]
}
