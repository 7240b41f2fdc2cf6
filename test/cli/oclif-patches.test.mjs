import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import {fileURLToPath} from 'node:url'
import {expect, onTestFinished, test} from 'vitest'
import {oclifMismatches, patchOclif} from '../../scripts/patch-oclif.mjs'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
const CORE = 'node_modules/@oclif/core'

/** A copy of the installed oclif with one file changed, as a later release might change it. */
function installWith(file, before, after) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'cc-oclif-'))
  onTestFinished(() => fs.rmSync(root, {recursive: true}))
  for (const part of ['lib', 'package.json'])
    fs.cpSync(path.join(ROOT, CORE, part), path.join(root, CORE, part), {recursive: true})
  const {version} = JSON.parse(fs.readFileSync(path.join(root, CORE, 'package.json')))
  fs.writeFileSync(path.join(root, 'package.json'), JSON.stringify({dependencies: {'@oclif/core': version}}))
  fs.writeFileSync(path.join(root, file), fs.readFileSync(path.join(root, file), 'utf8').replace(before, after))
  return root
}

test('the installed oclif fits every patch', () => {
  expect(oclifMismatches(ROOT)).toEqual([])
})

test.for([
  ['a patch no longer matches', `${CORE}/lib/config/plugin.js`, 'a.id.localeCompare', 'a.id.compare', /localeCompare/],
  ['a private member is renamed', `${CORE}/lib/command.js`, 'async _run(', 'async _start(', /command\.js .* _run/],
  ['oclif is not pinned exactly', 'package.json', '":"', '":"^', /package\.json says \^/],
])('the build fails when %s', ([, file, before, after, message]) => {
  expect(() => patchOclif(installWith(file, before, after)).setup({})).toThrow(message)
})
