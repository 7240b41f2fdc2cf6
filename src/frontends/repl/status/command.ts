import type {Project} from '../../../config/project.js'
import {STATUS_LINE} from '../../../config/repl-preferences.js'
import {settingError} from '../../../config/settings.js'
import {CcError} from '../../../core/errors.js'
import {isJsonObject, type JsonObject} from '../../../core/json.js'
import {oneLine} from '../../../core/text.js'
import {NO_USAGE, promptTokens, type Usage} from '../../../core/usage.js'
import type {Conversation} from '../../../engine/conversation.js'
import {DISABLE_ALL_HOOKS} from '../../../engine/hooks/index.js'
import {configuredOutputStyle, OUTPUT_STYLE, type OutputStyle} from '../../../features/output-styles/styles.js'
import {decodeText} from '../../../platform/files.js'
import {runProcess} from '../../../platform/process.js'
import {STYLE_CODE} from '../terminal/width.js'
import {clean} from '../view/clean.js'

const TIMEOUT_MS = 5000
const MAX_OUTPUT_BYTES = 8192

/** The command of the `statusLine` setting, if one is in force. */
export function statusCommandOf({settings, safeMode}: Project): string | undefined {
  const found = settings.find(STATUS_LINE)
  if (!found || safeMode || settings.get(DISABLE_ALL_HOOKS)) return undefined
  const command = isJsonObject(found.value) ? found.value.command : found.value
  if (typeof command === 'string') return command.trim() || undefined
  throw settingError(found.layer, STATUS_LINE, `"${STATUS_LINE.key}" must be ${STATUS_LINE.expected}.`)
}

/** What the command reads on stdin, under Claude Code's names. Without a conversation, that of a session just begun. */
export function statusPayload(
  project: Project,
  model: string,
  contextWindow: number,
  conversation?: Conversation,
): JsonObject {
  const {cwd, projectRoot, roots} = project.workspace
  const {session, budget, options} = conversation ?? {}
  const tokens = session?.branch.contextTokens ?? 0
  const used = Math.min(100, Math.round((100 * tokens) / contextWindow))
  const total = budget?.usage ?? NO_USAGE
  const last = session?.branch.entries.findLast((entry) => entry.type === 'usage' && entry.subAgent === undefined)
  const style = session?.state.get<OutputStyle>(OUTPUT_STYLE) ?? configuredOutputStyle(project, options?.outputStyle)
  const named = (usage: Usage): JsonObject => ({
    input_tokens: usage.input,
    output_tokens: usage.output,
    cache_creation_input_tokens: usage.cacheWrite5m + usage.cacheWrite1h,
    cache_read_input_tokens: usage.cacheRead,
  })
  return {
    session_id: session?.id ?? 'preview',
    transcript_path: session?.file ?? '',
    cwd,
    version: project.host.version,
    model: {id: model, display_name: model},
    workspace: {current_dir: cwd, project_dir: projectRoot, added_dirs: roots.slice(1)},
    output_style: {name: style.name},
    cost: {total_cost_usd: budget?.costUsd ?? 0, total_duration_ms: Math.round(performance.now())},
    context_window: {
      total_input_tokens: promptTokens(total),
      total_output_tokens: total.output,
      context_window_size: contextWindow,
      used_percentage: used,
      remaining_percentage: 100 - used,
      current_usage: last?.type === 'usage' ? named(last.usage) : null,
    },
    exceeds_200k_tokens: tokens > 200_000,
  }
}

/** The first line that the command prints. Its colours are kept, and every other control sequence becomes text. */
export async function runStatusCommand(
  command: string,
  payload: JsonObject,
  project: Project,
  signal?: AbortSignal,
): Promise<string> {
  const {cwd, projectRoot} = project.workspace
  const {code, stdout, stderr, timedOut} = await runProcess('/bin/sh', ['-c', command], {
    cwd,
    env: {...project.env, CLAUDE_PROJECT_DIR: projectRoot},
    input: `${JSON.stringify(payload)}\n`,
    timeoutMs: TIMEOUT_MS,
    maxBytes: MAX_OUTPUT_BYTES,
    signal,
  })
  if (timedOut) throw new CcError(`The statusLine command took over ${TIMEOUT_MS / 1000} s. Make it quicker.`)
  if (code !== 0)
    throw new CcError(`The statusLine command failed (exit ${code}): ${oneLine(decodeText(stderr), 300) || command}`)
  const line = decodeText(stdout).split(/\r?\n/, 1)[0] ?? ''
  const parts = line.split(STYLE_CODE).map((part, position) => (position % 2 === 1 ? part : clean(part)))
  return parts.join('') + (parts.length > 1 ? '\x1b[0m' : '')
}
