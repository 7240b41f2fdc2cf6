// Stands in for a GitHub runner: it plays the action's own shell steps, and keeps its cache in tar files.
import {execFile, spawnSync} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {promisify} from 'node:util'
import {parse} from 'yaml'
import {ROOT} from './world.mjs'

export const ACTION = parse(fs.readFileSync(path.join(ROOT, 'action.yml'), 'utf8'))

export function outputsIn(text) {
  const found = text.matchAll(/^([\w-]+)(?:<<(.+)\n([\s\S]*?)\n\2|=(.*))$/gm)
  return Object.fromEntries([...found].map(([, name, , lines, line]) => [name, lines ?? line]))
}

/** Runs the action's own step, as a runner would. */
export function runAction(world, inputs, eventName, event, cwd = world.dir) {
  const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default ?? ''])
  const env = {
    ...world.env,
    CC_ACTION_INPUTS: JSON.stringify({...Object.fromEntries(defaults), ...inputs}),
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_EVENT_NAME: eventName,
    GITHUB_EVENT_PATH: world.write('~/event.json', event),
    GITHUB_OUTPUT: world.write('~/output', ''),
    GITHUB_STEP_SUMMARY: world.write('~/summary', ''),
  }
  const {status, stderr} = spawnSync('bash', ['-c', ACTION.runs.steps.find(({id}) => id === 'cc').run], {
    cwd,
    env,
    encoding: 'utf8',
  })
  return {
    status,
    stderr,
    summary: world.read('~/summary'),
    outputs: outputsIn(world.read('~/output')),
  }
}

/** Runs one job with the action's files in `folder`. Gives the names of the steps that ran, and the agent's outputs. */
export async function playJob(world, folder, given, moreEnv = {}) {
  const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default ?? ''])
  const inputs = {...Object.fromEntries(defaults), ...given}
  const context = {inputs, steps: {}, github: {action_path: folder}}
  const lookUp = (name) => name.split('.').reduce((part, key) => part?.[key], context) ?? ''
  const expand = (text) => text.replace(/\$\{\{ (.+?) \}\}/g, (_, name) => lookUp(name))
  const holds = (condition) => {
    const [, name, operator, value] = /^(\S+) (==|!=) '(.*)'$/.exec(condition)
    return (lookUp(name) === value) === (operator === '==')
  }
  const env = {
    ...world.env,
    ...moreEnv,
    CC_ACTION_INPUTS: JSON.stringify(inputs),
    GITHUB_ACTION_PATH: folder,
    GITHUB_EVENT_NAME: 'push',
    GITHUB_EVENT_PATH: world.write('~/event.json', {}),
    GITHUB_OUTPUT: world.path('~/output'),
    GITHUB_STEP_SUMMARY: world.write('~/summary', ''),
  }
  const run = (program, args, cwd = '.') => promisify(execFile)(program, args, {env, cwd: path.resolve(world.dir, cwd)})

  async function play(step) {
    if (step.run) {
      world.write('~/output', '')
      await run('bash', ['-ec', step.run], expand(step['working-directory'] ?? '.'))
      return outputsIn(world.read('~/output'))
    }
    const archive = world.path(`~/${expand(step.with.key)}.tgz`)
    if (step.uses.includes('/save@')) await run('tar', ['czPf', archive, ...expand(step.with.path).split('\n')])
    else if (fs.existsSync(archive)) return run('tar', ['xzPf', archive]).then(() => ({'cache-hit': 'true'}))
  }

  const ran = []
  for (const step of ACTION.runs.steps.filter(({uses}) => !uses?.includes('upload-artifact'))) {
    if (step.if && !step.if.split(' && ').every(holds)) continue
    ran.push(step.name)
    context.steps[step.id] = {outputs: await play(step)}
  }
  return {ran, outputs: context.steps.cc.outputs}
}
