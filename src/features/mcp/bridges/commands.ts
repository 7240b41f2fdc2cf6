import {CcError} from '../../../core/errors.js'
import {type Command, defineCommand, jsonFlag} from '../../../engine/commands/index.js'
import type {BridgeKind} from './kinds.js'

const REPORTS = {list: 'listBridges', status: 'bridgeStatus', doctor: 'examineBridge'} as const

/** The `cc ide` and `cc pdh` commands differ only in the report that they make. */
function bridgeCommand(kind: BridgeKind, verb: keyof typeof REPORTS, description: string): Command {
  const name = `${kind} ${verb}`
  return defineCommand({
    name,
    description,
    examples: [`cc ${name}`, `cc ${name} --json`],
    flags: jsonFlag,
    async run({flags, openProject, report}) {
      const makeReport = (await import('./report.js'))[REPORTS[verb]]
      const {data, text, failure} = await makeReport(kind, openProject())
      report(flags.json, data, () => text)
      if (failure) throw new CcError(failure)
    },
  })
}

export const bridgeCommands = [
  bridgeCommand('ide', 'list', 'List the running editors that cc can connect to'),
  bridgeCommand('ide', 'status', 'Show which editor cc would connect to from here'),
  bridgeCommand('ide', 'doctor', "Check each editor's lock file, and try to connect"),
  bridgeCommand('pdh', 'list', 'List the running device bridges that cc can connect to'),
  bridgeCommand('pdh', 'status', 'Show which device bridge cc would connect to'),
  bridgeCommand('pdh', 'doctor', "Check each device bridge's lock file, and try to connect"),
]
