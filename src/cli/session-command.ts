import {Args, Flags} from '@oclif/core'
import {SessionStore} from '../engine/sessions/store.js'
import {CcCommand} from './command.js'

export const sessionIdArg = {
  id: Args.string({description: 'The session; the start of its id is enough', required: true, ignoreStdin: true}),
}

export const allProjectsFlag = {all: Flags.boolean({description: 'The sessions of every project, not only this one'})}

/** The base of the `cc session` commands. */
export abstract class SessionCommand extends CcCommand {
  protected openStore(): SessionStore {
    const {host, workspace} = this.openProject()
    return new SessionStore(host.places, workspace)
  }
}
