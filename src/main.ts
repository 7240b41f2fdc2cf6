import {failOnLostOutput, flushOutput, reportFailure, writeFilesWhole} from './cli/exit.js'
import {loadConfig} from './cli/oclif.js'
import {runWithPlugins} from './cli/plugin-run.js'

/** The Claude Agent SDK starts us with flags and no command. */
function withCommand(argv: string[]): string[] {
  const isSdk = argv[0]?.startsWith('-') && /(^|\0)--input-format[=\0]stream-json(\0|$)/.test(argv.join('\0'))
  return isSdk ? ['agent', '-p', '--agent-sdk', ...argv] : argv
}

export async function main(typed: string[]): Promise<void> {
  const argv = withCommand(typed)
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
