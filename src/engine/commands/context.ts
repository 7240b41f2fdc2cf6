import {Project} from '../../config/project.js'
import {printable} from '../../core/text.js'
import type {CommandContext} from './command.js'

type Common = 'host' | 'openProject' | 'report' | 'warn' | 'interruption'

/** Completes what an adapter knows with the parts that are the same in a shell and in a conversation. */
export function contextOf(own: Omit<CommandContext, Common> & Partial<CommandContext>): CommandContext {
  const {conversation, setup, projectOptions, channel, log} = own
  return {
    interruption: () => channel.signal,
    ...own,
    host: setup.host,
    openProject(options = {}) {
      const given = Object.entries(options).filter(([, value]) => value !== undefined)
      if (conversation && given.length === 0) return conversation.project
      return new Project(setup.host, {...projectOptions, ...Object.fromEntries(given)}, setup.registry)
    },
    report: (json, data, text) => log(json ? JSON.stringify(data, null, 2) : printable(text())),
    warn: (text) => channel.emit({type: 'warning', text: printable(text)}),
  }
}
