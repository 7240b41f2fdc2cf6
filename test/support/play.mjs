import {execFileSync} from 'node:child_process'
import {expect} from 'vitest'
import {call} from './fixtures.mjs'

export const BYPASS = ['--permission-mode', 'bypassPermissions']
export const shell = (command, more) => call('run_shell', {command, ...more})
export const ok = (text) => ({text: expect.stringMatching(text), isError: false})
export const failed = (text) => ({text: expect.stringMatching(text), isError: true})

/** Runs the agent through `[reply, expected result]` steps, one call each, and returns the results. */
export async function play({world, model}, steps, flags = [], {code = 0, ...options} = {}) {
  model.script(...steps.map(([reply]) => reply), {text: 'Done.'})
  const run = await world.agent('Go.', flags, options)
  expect(run.code, run.stderr).toBe(code)
  const results = model.resultsOf()
  for (const [index, [reply, expected]] of steps.entries())
    expect.soft(results[index], JSON.stringify(reply)?.slice(0, 200)).toEqual(expected)
  return results
}

/** The live processes whose command line holds `mark`. */
export const processesWith = (mark) =>
  execFileSync('ps', ['-A', '-ww', '-o', 'args='], {encoding: 'utf8', maxBuffer: 1e8})
    .split('\n')
    .filter((line) => line.includes(mark))
