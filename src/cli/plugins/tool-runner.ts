import type {Interfaces} from '@oclif/core'
import {messageOf} from '../../core/errors.js'
import type {JsonObject} from '../../core/json.js'
import {clip, formatCount} from '../../core/text.js'
import type {ToolContext, ToolOutput} from '../../core/tool.js'
import type {Conversation} from '../../engine/conversation.js'
import {argvOf} from '../../plugin/tool-input.js'
import {promptInputOf} from './conversation-link.js'
import {Invocation} from './invocation.js'
import type {PluginTool} from './tools.js'

export const MAX_TOOL_OUTPUT = 100_000

/** A turn, or a second call, cannot start in the middle of a call. */
const unavailable = (member: string) => (): Promise<never> =>
  Promise.reject(new Error(`this.cc.${member}() cannot be used while the command runs as a tool`))

function outputOf(parts: (string | undefined)[], isError: boolean): ToolOutput {
  const whole = [...new Set(parts)].filter(Boolean).join('\n')
  const cut =
    whole.length > MAX_TOOL_OUTPUT ? `\n[Cut at ${formatCount(MAX_TOOL_OUTPUT)} characters. Ask for less.]` : ''
  return {text: (clip(whole, MAX_TOOL_OUTPUT) + cut).toWellFormed() || '(no output)', isError}
}

function returnedText(result: unknown, {command}: PluginTool): string | undefined {
  if (result === undefined || result === null || typeof result === 'string') return result ?? undefined
  const isPrompt = (command.slash as {kind?: string} | undefined)?.kind === 'prompt'
  return (isPrompt ? promptInputOf(result)?.text : undefined) ?? JSON.stringify(result)
}

/** Runs a command for the model, which gets what it logs and returns. */
export async function runTool(
  {tool, config, conversation}: {tool: PluginTool; config: Interfaces.Config; conversation: Conversation},
  input: JsonObject,
  context: ToolContext,
): Promise<ToolOutput> {
  const {name, plugin, command, timeoutSeconds} = tool
  const label = `${name} (plugin ${plugin})`
  const argv = argvOf(command, input)
  const expiry = new AbortController()
  const timer = setTimeout(
    () => expiry.abort(new Error(`it timed out after ${timeoutSeconds} s`)),
    timeoutSeconds * 1000,
  )
  // The timer must not hide that the command waits for something that can never happen.
  timer.unref()
  const channel = {
    approver: context.approver,
    emit: context.emit,
    signal: AbortSignal.any([context.signal, expiry.signal]),
  }
  const overrides = {prompt: unavailable('prompt'), runTool: unavailable('runTool')}
  const invocation = new Invocation({command, argv, config, plugin, label, overrides}, {conversation, channel})
  try {
    const {result, status} = await invocation.execute()
    if (status !== 0) return outputOf([invocation.text, `${label} failed with status ${status}.`], true)
    return outputOf([invocation.text, returnedText(result, tool)], false)
  } catch (error) {
    context.signal.throwIfAborted()
    const message = messageOf(error).replace(/\s*See more help with --help/, '')
    return outputOf([invocation.text, `${label}: ${message}`], true)
  } finally {
    clearTimeout(timer)
  }
}
