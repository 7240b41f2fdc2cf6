import assert from 'node:assert/strict'
import {local, register, writePlugin} from '../../test/cli/plugins/support.mjs'

const PLUGINS = 20
const COMMANDS_EACH = 10

export default async function (kit) {
  const [bare, full] = [kit.world(), kit.world()]
  for (const world of [bare, full]) (await kit.model(world)).otherwise = {text: 'The answer.'}
  const body = `static description = 'Does a thing'; static flags = {all: Flags.boolean()}; ${local('')}`
  const roots = []
  for (let plugin = 0; plugin < PLUGINS; plugin++) {
    const commands = Array.from({length: COMMANDS_EACH}, (_, command) => [`p${plugin}c${command}`, body])
    commands[0][1] += '; static tool = true'
    const cc = {
      providers: {[`provider-${plugin}`]: './provider.js'},
      permissions: {deny: [`Bash(deploy-${plugin} *)`]},
      settings: {team: {type: 'string'}},
    }
    const oclif = {hooks: {'cc:PreToolUse': './guard.js'}, cc}
    roots.push(await writePlugin(full, `plugin-${plugin}`, Object.fromEntries(commands), {oclif}))
  }
  register(full, ...roots)
  const listed = JSON.parse((await kit.cc(full, ['slash', 'list', '--json'])).stdout)
  assert.equal(listed.filter(({plugin}) => plugin?.startsWith('plugin-')).length, PLUGINS * COMMANDS_EACH)

  const prompt = (world) => () => kit.cc(world, ['agent', '-p', 'Say hello'])
  const runs = await kit.rounds({without: prompt(bare), plugins: prompt(full)})
  const value = kit.multiples(runs.plugins, runs.without)
  return [
    {
      work: 'One headless prompt with 20 plugins, each with 10 commands, a tool, a hook, a provider, a rule and a setting, against none',
      value,
      unit: '×',
      target: 1.2,
    },
  ]
}
