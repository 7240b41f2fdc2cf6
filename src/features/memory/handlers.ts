import type {Call} from '../../engine/commands/index.js'
import {createGate} from '../../engine/permissions/index.js'
import {loadMemory} from './chain.js'
import {describeInit, initProject} from './init.js'
import {describeChain} from './report.js'

export async function init(call: Call<{force?: boolean; json?: boolean}>): Promise<void> {
  const {flags} = call
  const result = await initProject(call.openProject(), flags.force === true)
  call.report(flags.json, result, () => describeInit(result))
}

export function listFiles(call: Call<{json?: boolean}>): void {
  const {flags} = call
  const project = call.openProject()
  const gate = createGate(project, {sandboxed: false, canRestore: () => false, warn: call.warn})
  const {files, problems} = loadMemory(project, (path) => gate.mayRead(path))
  for (const problem of problems) call.warn(problem)
  const listed = files.map(({text, ...file}) => ({...file, characters: text.length}))
  call.report(flags.json, listed, () => describeChain({files, problems: []}, project))
}
