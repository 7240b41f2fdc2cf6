import type {Project} from '../../config/project.js'
import {parseDuration} from '../../core/duration.js'
import {UsageError} from '../../core/errors.js'
import type {Thinking} from '../../core/provider.js'
import {ALWAYS_THINKING, EFFORT_LEVEL, IDLE_TIMEOUT} from './settings.js'

const DEFAULT_RETRIES = 2
export const MAX_RETRIES = 15
const DEFAULT_IDLE_MS = 180_000

export function maxRetriesOf({env}: Project): number {
  const written = env.CC_MAX_RETRIES?.trim()
  if (!written) return DEFAULT_RETRIES
  if (!/^\d+$/.test(written))
    throw new UsageError(`CC_MAX_RETRIES takes a whole number from 0 to ${MAX_RETRIES}, not "${written}".`)
  return Math.min(Number(written), MAX_RETRIES)
}

export function idleTimeoutOf({env, settings}: Project): number {
  if (env.CC_IDLE_TIMEOUT?.trim()) return parseDuration(env.CC_IDLE_TIMEOUT, 'CC_IDLE_TIMEOUT')
  const stored = settings.find(IDLE_TIMEOUT)
  return stored ? parseDuration(String(stored.value), `llm.idleTimeout in ${stored.layer.file}`) : DEFAULT_IDLE_MS
}

/** What Claude Code's settings ask of Claude models when no flag says otherwise. */
export function claudeThinkingOf({settings}: Project): Thinking {
  const effort = settings.get(EFFORT_LEVEL)
  return {...(settings.get(ALWAYS_THINKING) && {level: 'on'}), ...(effort && {effort})}
}
