import fs from 'node:fs'
import path from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {CcError, errorCode} from '../core/errors.js'
import {isMissing, makePrivateFolder, statOf} from './files.js'
import {HEARTBEAT_MS, LAPSE_MS, type Owner, ownerBy, SIGNATURE} from './lock-owner.js'

const WAIT_LIMIT_MS = 60_000
/** A run that is being stopped still has things to record, and most locks are held for less than this. */
const WAIT_WHEN_STOPPED_MS = 500

export interface Lock {
  /** False once another process has taken it over, as after this one was paused in a container. */
  isHeld(): boolean
  release(): void
}

export type LockAttempt = Lock | {ownerPid: number; isElsewhere: boolean}

function create(file: string): boolean {
  try {
    fs.writeFileSync(file, SIGNATURE, {flag: 'wx', mode: 0o600})
    return true
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false
    // A full disk has room for the name, but not for the signature.
    if (['ENOSPC', 'EDQUOT', 'EFBIG'].includes(errorCode(error) ?? '')) fs.rmSync(file, {force: true})
    throw error
  }
}

function signatureIn(file: string): string | undefined {
  try {
    return fs.readFileSync(file, 'utf8')
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}

function ownerOf(file: string): Owner | undefined {
  const signature = signatureIn(file)
  const stats = statOf(file)
  return signature === undefined || !stats ? undefined : ownerBy(signature, Date.now() - stats.mtimeMs)
}

function held(file: string): Lock {
  const isHeld = (): boolean => signatureIn(file) === SIGNATURE
  const beat = (): void => {
    try {
      if (isHeld()) fs.utimesSync(file, new Date(), new Date())
    } catch {
      // The holder's next write reports what is wrong with the folder.
    }
  }
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref()
  return {
    isHeld,
    release() {
      clearInterval(heartbeat)
      if (isHeld()) fs.rmSync(file, {force: true})
    },
  }
}

/** Takes a lock file at once, or names its living owner. A dead owner's lock is taken over. */
export function tryLock(file: string): LockAttempt {
  while (!create(file)) {
    const owner = ownerOf(file)
    if (!owner) continue
    if (owner.isAlive) return {ownerPid: owner.pid, isElsewhere: owner.isElsewhere}
    // Only one of several takers may remove it, or a second would remove the first one's new lock.
    const takeover = tryLock(`${file}.takeover`)
    if ('ownerPid' in takeover) return takeover
    if (ownerOf(file)?.isAlive === false) fs.rmSync(file, {force: true})
    takeover.release()
  }
  return held(file)
}

/** For a message that has just named the owner's pid. */
export function whereItRuns({isElsewhere}: {isElsewhere: boolean}): string {
  return isElsewhere
    ? ` of another container or machine (if that has ended, its lock lapses in ${LAPSE_MS / 1000}s)`
    : ''
}

/** Waits until an owner elsewhere shows a sign of life or its lock lapses, so that `tryLock` knows which it is. */
export async function watchOwner(file: string, deadline = Number.POSITIVE_INFINITY): Promise<void> {
  const touchedAt = statOf(file)?.mtimeMs
  const end = Math.min(deadline, Date.now() + LAPSE_MS)
  while (Date.now() < end && statOf(file)?.mtimeMs === touchedAt) {
    const owner = ownerOf(file)
    if (!owner?.isElsewhere || !owner.isAlive) return
    await sleep(HEARTBEAT_MS / 10)
  }
}

/** Does `work` while holding a lock file, waiting for its turn. `signal` ends the wait, but never the work. */
export async function withLock<Result>(
  file: string,
  work: () => Result | Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  makePrivateFolder(path.dirname(file))
  const since = performance.now()
  let attempt = tryLock(file)
  while ('ownerPid' in attempt) {
    const waitedMs = performance.now() - since
    const holder = `Process ${attempt.ownerPid}${whereItRuns(attempt)}`
    if (signal?.aborted && waitedMs > WAIT_WHEN_STOPPED_MS)
      throw new CcError(`${holder} still held ${file} when this run was stopped.`)
    if (waitedMs > WAIT_LIMIT_MS)
      throw new CcError(`${holder} has held ${file} for a minute. Let it finish, or delete that file.`)
    await sleep(5 + Math.random() * 20)
    attempt = tryLock(file)
  }
  try {
    return await work()
  } finally {
    attempt.release()
  }
}
