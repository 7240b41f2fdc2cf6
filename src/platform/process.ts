import {spawn} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import type {Readable} from 'node:stream'
import {StringDecoder} from 'node:string_decoder'
import type {Env} from '../core/host.js'
import {Reaper} from './reaper.js'

const DEFAULT_MAX_BYTES = 16 * 1024 * 1024
/** After a process ends, a child that it left behind may keep its pipes open for good. */
const DRAIN_MS = 200
/** Most programs have ended by then, and so cost no second process. */
const REAP_AFTER_MS = 100

export interface ProcessOptions {
  cwd: string
  env: Env
  input?: string | Uint8Array
  timeoutMs?: number
  signal?: AbortSignal
  /** How long it runs before a reaper stands by, to end it even if this process is killed. */
  reapAfterMs?: number
  /** For each of stdout and stderr; the rest is dropped. */
  maxBytes?: number
  /** Gets all the output as it comes, whatever `maxBytes` is. */
  onOutput?(text: string, stream: 'stdout' | 'stderr'): void
}

export interface ProcessResult {
  /** Null when a signal ended it. */
  code: number | null
  stdout: Buffer
  stderr: Buffer
  timedOut: boolean
  truncated: boolean
}

/** Where a program is on PATH. Relative entries are passed over, since they would name the project's own files. */
export function findProgram(name: string, env: Env): string | undefined {
  const folders = (env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute)
  return folders.map((folder) => path.join(folder, name)).find(fs.existsSync)
}

export function killGroup(pid: number | undefined, signal: NodeJS.Signals = 'SIGKILL'): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal)
  } catch {
    // The group has ended already.
  }
}

export function isGroupAlive(pid: number): boolean {
  try {
    return process.kill(-pid, 0)
  } catch {
    return false
  }
}

/** A process that has ended stays in its group until it is reaped, which in a container may never happen. */
export function isGroupRunning(group: number): boolean {
  if (!isGroupAlive(group)) return false
  if (process.platform !== 'linux') return true
  return fs.readdirSync('/proc').some((name) => {
    try {
      const [state, , own] = fs
        .readFileSync(`/proc/${Number(name)}/stat`, 'utf8')
        .replace(/.*\) /s, '')
        .split(' ')
      return Number(own) === group && state !== 'Z'
    } catch {
      return false
    }
  })
}

function collect(stream: Readable, maxBytes: number): {bytes(): Buffer; truncated(): boolean} {
  const chunks: Buffer[] = []
  let size = 0
  stream.on('data', (chunk: Buffer) => {
    if (size < maxBytes) chunks.push(chunk.subarray(0, maxBytes - size))
    size += chunk.length
  })
  return {bytes: () => Buffer.concat(chunks), truncated: () => size > maxBytes}
}

/** `end` ends a child's tree; `release` lets be whatever it left behind when it ended by itself. */
function watchOver(group: number | undefined, afterMs: number): {end(): void; release(): void; ended(): Promise<void>} {
  let reaper: Reaper | undefined
  let ending: Promise<void> | undefined
  let immediate: NodeJS.Immediate | undefined
  const standBy = (): void => {
    if (group === undefined) return
    reaper = new Reaper()
    reaper.watch(group)
  }
  // A timer that is late fires before the news that the child has ended meanwhile. An immediate comes after it.
  const standBySoon = (): void => {
    immediate = setImmediate(standBy)
  }
  const timer = afterMs > 0 ? setTimeout(standBySoon, afterMs) : void standBy()
  return {
    end() {
      ending ??= Promise.resolve(reaper?.close()).then(() => killGroup(group))
    },
    release() {
      clearTimeout(timer)
      clearImmediate(immediate)
      if (ending || group === undefined) return
      reaper?.forget(group)
      void reaper?.close()
    },
    ended: async () => ending,
  }
}

/** Runs a program with no terminal. A time-out or an abort ends its process tree. Rejects if it cannot start. */
export function runProcess(file: string, args: readonly string[], options: ProcessOptions): Promise<ProcessResult> {
  const {
    cwd,
    env,
    input,
    timeoutMs,
    signal,
    onOutput,
    maxBytes = DEFAULT_MAX_BYTES,
    reapAfterMs = REAP_AFTER_MS,
  } = options
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const child = spawn(file, args, {cwd, env, detached: true})
    const stdout = collect(child.stdout, maxBytes)
    const stderr = collect(child.stderr, maxBytes)
    if (onOutput)
      for (const name of ['stdout', 'stderr'] as const) {
        const decoder = new StringDecoder()
        child[name].on('data', (chunk: Buffer) => onOutput(decoder.write(chunk), name))
      }
    let timedOut = false
    const watch = watchOver(child.pid, reapAfterMs)
    const kill = (): void => watch.end()
    const expire = (): void => {
      timedOut = true
      kill()
    }
    const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs)
    const stopWatching = (): void => {
      clearTimeout(timer)
      watch.release()
      signal?.removeEventListener('abort', kill)
    }
    signal?.addEventListener('abort', kill)
    child.stdin.on('error', () => {}).end(input)
    child.on('error', (error) => {
      stopWatching()
      reject(error)
    })
    child.on('exit', () => {
      stopWatching()
      const closePipes = (): void => {
        child.stdout.destroy()
        child.stderr.destroy()
      }
      // The immediate lets output that is already waiting be read first, however late the timer fired.
      setTimeout(() => setImmediate(closePipes), DRAIN_MS).unref()
    })
    child.on('close', (code) => {
      const truncated = stdout.truncated() || stderr.truncated()
      resolve(watch.ended().then(() => ({code, stdout: stdout.bytes(), stderr: stderr.bytes(), timedOut, truncated})))
    })
  })
}
