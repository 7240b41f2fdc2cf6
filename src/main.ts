import {flushOutput, reportFailure} from './cli/exit.js'
import {loadConfig, runCli} from './cli/oclif.js'

export async function main(argv: string[]): Promise<void> {
  process.on('uncaughtException', (error) => process.exit(reportFailure(error)))
  try {
    await runCli(argv, await loadConfig(argv))
  } catch (error) {
    process.exitCode = reportFailure(error)
  }
  await flushOutput()
  process.exit()
}
