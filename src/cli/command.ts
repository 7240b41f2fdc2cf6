import {Command, type Config, Flags, type Interfaces} from '@oclif/core'
import type {Project} from '../config/project.js'
import type {ProjectOptions} from '../core/run-options.js'
import {printable} from '../core/text.js'
import type {SlashCall} from '../engine/commands/index.js'
import {openProject} from '../engine/open.js'
import {bundlesOf} from './oclif.js'
import {setupOf} from './setup.js'

export const jsonFlag = {json: Flags.boolean({description: 'Print JSON'})}

/** The base of our own commands. The same class serves `cc name` and, with `static slash`, `/name`. */
export abstract class CcCommand extends Command {
  /** The conversation, when this runs as a slash command. */
  live?: Pick<SlashCall, 'conversation' | 'channel' | 'table' | 'args'>

  /** oclif's version loads the whole config again. */
  static override run<Own extends Command>(
    this: new (
      argv: string[],
      config: Config,
    ) => Own,
    argv: string[] = [],
    config?: Interfaces.LoadOptions,
  ): Promise<ReturnType<Own['run']>> {
    return (new this(argv, config as Config) as Command as CcCommand)._run()
  }

  protected openProject(options: Partial<ProjectOptions> = {}): Project {
    const given = Object.entries(options).filter(([, value]) => value !== undefined)
    if (this.live && given.length === 0) return this.live.conversation.project
    const base = this.live?.conversation.project.options ?? {cwd: process.cwd(), bundles: bundlesOf(this.config)}
    return openProject(setupOf(this.config), {...base, ...Object.fromEntries(given)})
  }

  /** Prints `data` under --json, else the text, with control characters made harmless. */
  protected report(json: boolean | undefined, data: unknown, text: () => string): void {
    this.log(json ? JSON.stringify(data, null, 2) : printable(text()))
  }

  override warn(input: string | Error): string | Error {
    const text = printable(input instanceof Error ? input.message : input)
    if (this.live) this.live.channel.emit({type: 'warning', text})
    else process.stderr.write(`warning: ${text}\n`)
    return input
  }

  /** Whoever ran the command reports the error; oclif's version would set the whole process's exit code. */
  protected override async catch(error: Error): Promise<never> {
    throw error
  }
}
