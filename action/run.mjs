// The GitHub Action's step. Inputs arrive as JSON in the environment, and no shell reads any of them.
import {spawn} from 'node:child_process'
import {randomUUID} from 'node:crypto'
import {once} from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import {text} from 'node:stream/consumers'
import {fileURLToPath} from 'node:url'
import {baseOf, useBaseSetUp} from './base-set-up.mjs'
import {outputsOf, summaryOf} from './report.mjs'

const BIN = fileURLToPath(new URL('../bin/run.js', import.meta.url))
const VALUE_FLAGS = ['provider', 'model', 'permission-mode', 'verify', 'max-turns', 'max-budget-usd', 'timeout']
const {CC_ACTION_INPUTS = '{}', ...env} = process.env

function isOn(inputs, name) {
  const word = (inputs[name] || 'true').trim().toLowerCase()
  if (word !== 'true' && word !== 'false') throw new Error(`The input "${name}" takes true or false.`)
  return word === 'true'
}

const extraArguments = ({args = ''}) =>
  args
    .split('\n')
    .map((line) => line.trim().replace(/^(--[\w-]+)\s+/, '$1='))
    .filter(Boolean)

function argumentsOf(inputs, page) {
  if (!inputs.prompt?.trim()) throw new Error('The input "prompt" is empty. Say what cc should do.')
  return [
    ...['agent', '-p', '--stdin', '--output-format=json', isOn(inputs, 'trust') ? '--trust' : '--safe-mode'],
    ...(isOn(inputs, 'fail-on-denial') ? ['--fail-on-denial'] : []),
    ...VALUE_FLAGS.flatMap((name) => (inputs[name] ? [`--${name}=${inputs[name]}`] : [])),
    ...(page ? [`--report=${page}`] : []),
    ...extraArguments(inputs),
    ...['--', inputs.prompt],
  ]
}

async function runAgent(args, input) {
  const child = spawn(process.execPath, [BIN, ...args], {env, stdio: ['pipe', 'pipe', 'inherit']})
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal))
  child.stdin.on('error', () => {}).end(input)
  const [json, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')])
  if (json === '') throw new Error(`cc ended with status ${code} and no result. Its log is above.`)
  return {json, code: code ?? 1}
}

async function main() {
  const inputs = JSON.parse(CC_ACTION_INPUTS)
  const folder = fs.mkdtempSync(path.join(env.RUNNER_TEMP ?? os.tmpdir(), 'cc-'))
  if (extraArguments(inputs).some((word) => /^--report(=|$)/.test(word)))
    throw new Error(
      'The action writes the report itself. Leave --report out of "args", and read the output "report-file".',
    )
  const page = isOn(inputs, 'report') ? path.join(folder, 'report.html') : undefined
  const args = argumentsOf(inputs, page)
  const event = JSON.parse(fs.readFileSync(env.GITHUB_EVENT_PATH, 'utf8'))
  const base = inputs['base-ref'] || baseOf(env.GITHUB_EVENT_NAME, event)
  const setUp = base === undefined ? undefined : useBaseSetUp(process.cwd(), base)
  const {json, code} = await runAgent(args, inputs.input ?? '').finally(() => setUp?.putBack())
  const file = path.join(folder, 'result.json')
  const result = JSON.parse(json)
  // The jobs of a matrix share one list of artifacts, in which a name may stand once.
  const artifact = `cc-report-${randomUUID().slice(0, 8)}`
  const report = page && fs.existsSync(page) ? {file: page, artifact} : undefined
  fs.writeFileSync(file, json)
  fs.appendFileSync(env.GITHUB_OUTPUT, outputsOf(result, file, report))
  fs.appendFileSync(env.GITHUB_STEP_SUMMARY, summaryOf(result, setUp?.files ?? [], report))
  return code
}

process.exitCode = await main().catch((error) => {
  console.error(`cc: ${error.message}`)
  return 2
})
