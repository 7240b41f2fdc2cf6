import type {RawCall} from '../../engine/commands/index.js'
import type {LoopFlags} from './flags.js'
import {loopInConversation} from './in-conversation.js'
import {loopInShell, type ShellCall} from './in-shell.js'
import {requestOf} from './request.js'

export async function runLoopCommand(call: RawCall<LoopFlags>): Promise<number> {
  const {conversation, channel} = call
  const request = requestOf(call)
  if (!conversation) return loopInShell(request, call as ShellCall)
  const result = await loopInConversation(request, conversation, channel)
  channel.signal.throwIfAborted()
  call.report(request.flags.json, result, () => result.message)
  return Number(result.is_error)
}
