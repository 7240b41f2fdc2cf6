import {failOnLostOutput, flushOutput, reportFailure, writeFilesWhole} from './cli/exit.js'
import {loadConfig} from './cli/oclif.js'
import {runWithPlugins} from './cli/plugin-run.js'

export async function main(argv: string[]): Promise<void> {
  process.on('uncaughtException', (error) => process.exit(reportFailure(error)))
  try {
    writeFilesWhole()
    failOnLostOutput()
    await runWithPlugins(argv, await loadConfig(argv))
  } catch (error) {
    process.exitCode = reportFailure(error)
  }
  await flushOutput()
  process.exit()
}
