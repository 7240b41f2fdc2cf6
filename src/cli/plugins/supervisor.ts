import {stripVTControlCharacters} from 'node:util'
import {errorCode, messageOf} from '../../core/errors.js'
import {Halt} from '../../core/events.js'
import type {SlashCall} from '../../engine/commands/index.js'
import {statOf} from '../../platform/files.js'
import type {Conversation as PluginConversation} from '../../plugin-api.js'
import type {ConversationLink} from './conversation-link.js'
import {fenced, type Sink} from './fence.js'

export interface Supervised {
  /** `/name (plugin x)`. */
  label: string
  plugin: string
  link: ConversationLink
  /** Takes what the plugin writes to stdout. */
  write(text: string): void
  work(conversation: PluginConversation): Promise<unknown>
}

/** Runs a plugin's code, and settles even if that never does. */
export async function supervise(
  {label, plugin, link, write, work}: Supervised,
  {conversation, channel}: Pick<SlashCall, 'conversation' | 'channel'>,
): Promise<unknown> {
  const contextFor = await conversation.plugins.contexts()
  const bundle = conversation.project.bundles.find((each) => each.plugin === plugin) ?? {plugin}
  channel.signal.throwIfAborted()
  const stop = new AbortController()
  let fail: (error: unknown) => void = () => {}
  const sink: Sink = {
    write(text, stream) {
      if (stream === 'stdout') write(text)
      else if (text.trim()) link.channel.emit({type: 'notice', text: stripVTControlCharacters(text).trimEnd()})
    },
    fail: (error) => fail(error),
  }
  const cancel = (): void => {
    channel.emit({type: 'notice', text: `${label} was cancelled.`})
    fail(channel.signal.reason)
  }
  // With nothing left to wait for, Node would exit with success and no result.
  const stalled = (): void => fail(new Error('it waits for something that can never happen'))
  channel.signal.addEventListener('abort', cancel)
  process.once('beforeExit', stalled)
  const ownsProcess = !conversation.project.host.embedded
  const startedIn = process.cwd()
  try {
    // A plugin that was written for the shell takes its paths from the process.
    if (ownsProcess) process.chdir(conversation.project.workspace.cwd)
    return await new Promise((resolve, reject) => {
      fail = reject
      fenced(sink, () => work(link.api(contextFor(bundle, stop.signal)))).then(resolve, reject)
    })
  } finally {
    channel.signal.removeEventListener('abort', cancel)
    process.off('beforeExit', stalled)
    fail = (error) => {
      if (error instanceof Halt || ['EEXIT', 'ABORT_ERR'].includes(errorCode(error) ?? '')) return
      fail = () => {}
      conversation.warn(`${label} failed after it had ended: ${messageOf(error)}`)
    }
    fenced(sink, () => stop.abort(new Halt('interrupted', `${label} has ended.`)))
    if (ownsProcess && statOf(startedIn)) process.chdir(startedIn)
  }
}
