import type {RawCall} from '../../engine/commands/index.js'
import type {LoopFlags} from './flags.js'
import {loopInConversation} from './in-conversation.js'
import {loopInShell, type ShellCall} from './in-shell.js'
import {describeLoops, listLoops} from './list.js'
import {requestOf} from './request.js'

export async function runLoopCommand(call: RawCall<LoopFlags>): Promise<number> {
  const {conversation, channel} = call
  const request = requestOf(call)
  // Nobody means to pay for this word over and over.
  if (!request.command && /^(list|ls)$/i.test(request.prompt?.trim() ?? '')) {
    const loops = listLoops(call.host, conversation?.project.workspace.cwd ?? call.projectOptions.cwd)
    call.report(request.flags.json, loops, () => describeLoops(loops))
    return 0
  }
  if (!conversation) return loopInShell(request, call as ShellCall)
  const result = await loopInConversation(request, conversation, channel)
  channel.signal.throwIfAborted()
  call.report(request.flags.json, result, () => result.message)
  return Number(result.is_error)
}
