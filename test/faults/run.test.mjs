import {execFileSync, spawnSync} from 'node:child_process'
import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../support/fixtures.mjs'
import {BIN, isRunning, until} from '../support/world.mjs'

test('kill -9 ends a hook that is running', async ({world}) => {
  const command = 'sleep 1; echo $$ > id; mv id pid; exec sleep 600'
  world.write('~/.claude/settings.json', {hooks: {UserPromptSubmit: [{hooks: [{type: 'command', command}]}]}})
  const {child} = world.start(['agent', '-p', 'go', ...world.fake([])])
  await until(() => world.exists('pid'))
  const pid = world.read('pid').trim()
  expect(isRunning(pid)).toBe(true)
  child.kill('SIGKILL')
  await until(() => !isRunning(pid))
})
