import type {Project} from '../../config/project.js'
import {parseDuration} from '../../core/duration.js'
import {UsageError} from '../../core/errors.js'
import type {Thinking} from '../../core/provider.js'
import type {Silences} from './attempt.js'
import type {Endpoint} from './endpoint.js'
import {isLocal} from './local.js'
import {MAX_RETRIES} from './retry.js'
import {ALWAYS_THINKING, EFFORT_LEVEL, IDLE_TIMEOUT} from './settings.js'

const DEFAULT_IDLE_MS = 180_000
const LOCAL_START_MS = 10 * 60_000

/** Undefined unless the user has set a number. */
export function maxRetriesOf({env}: Project): number | undefined {
  const written = env.CC_MAX_RETRIES?.trim()
  if (!written) return undefined
  if (!/^\d+$/.test(written))
    throw new UsageError(`CC_MAX_RETRIES takes a whole number from 0 to ${MAX_RETRIES}, not "${written}".`)
  return Math.min(Number(written), MAX_RETRIES)
}

function idleTimeoutOf({env, settings}: Project): number | undefined {
  if (env.CC_IDLE_TIMEOUT?.trim()) return parseDuration(env.CC_IDLE_TIMEOUT, 'CC_IDLE_TIMEOUT')
  const stored = settings.find(IDLE_TIMEOUT)
  return stored ? parseDuration(String(stored.value), `llm.idleTimeout in ${stored.layer.file}`) : undefined
}

/** A local model has to be loaded and to read the whole prompt first. Claude at a local address is behind a proxy. */
export function silencesOf(project: Project, endpoint: Endpoint): (model: string) => Silences {
  const chosen = idleTimeoutOf(project)
  const idleMs = chosen ?? DEFAULT_IDLE_MS
  const mayStartLate = chosen === undefined && isLocal(endpoint)
  return (model) => ({idleMs, startMs: mayStartLate && !/claude/i.test(model) ? LOCAL_START_MS : idleMs})
}

/** What Claude Code's settings ask of Claude models when no flag says otherwise. */
export function claudeThinkingOf({settings}: Project): Thinking {
  const effort = settings.get(EFFORT_LEVEL)
  return {...(settings.get(ALWAYS_THINKING) && {level: 'on'}), ...(effort && {effort})}
}
