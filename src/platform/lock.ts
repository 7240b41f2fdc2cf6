import fs from 'node:fs'
import path from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {CcError, errorCode} from '../core/errors.js'
import {isMissing, makePrivateFolder, statOf} from './files.js'

const WAIT_LIMIT_MS = 60_000
/** How long a lock may be empty, between its creation and its owner's write, before it counts as abandoned. */
const UNSIGNED_GRACE_MS = 2000

/** The start time tells this process from an earlier one that had its id, as happens in containers. */
const SIGNATURE = `${process.pid} ${Math.round(Date.now() - process.uptime() * 1000)}`

export type LockAttempt = {release(): void} | {ownerPid: number}

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}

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

function ownerOf(file: string): {pid: number; alive: boolean} | undefined {
  try {
    const signature = fs.readFileSync(file, 'utf8')
    if (signature === '') return {pid: 0, alive: Date.now() - (statOf(file)?.mtimeMs ?? 0) < UNSIGNED_GRACE_MS}
    const pid = Number.parseInt(signature, 10)
    return {pid, alive: pid === process.pid ? signature === SIGNATURE : isAlive(pid)}
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}

/** Takes a lock file at once, or names its living owner. A dead owner's lock is taken over. */
export function tryLock(file: string): LockAttempt {
  while (!create(file)) {
    const owner = ownerOf(file)
    if (!owner) continue
    if (owner.alive) return {ownerPid: owner.pid}
    // Only one of several takers may remove it, or a second would remove the first one's new lock.
    const takeover = tryLock(`${file}.takeover`)
    if ('ownerPid' in takeover) return takeover
    if (ownerOf(file)?.alive === false) fs.rmSync(file, {force: true})
    takeover.release()
  }
  return {release: () => fs.rmSync(file, {force: true})}
}

/** Does `work` while holding a lock file, waiting for its turn. */
export async function withLock<Result>(file: string, work: () => Result | Promise<Result>): Promise<Result> {
  makePrivateFolder(path.dirname(file))
  const deadline = Date.now() + WAIT_LIMIT_MS
  let attempt = tryLock(file)
  while ('ownerPid' in attempt) {
    if (Date.now() > deadline)
      throw new CcError(
        `Process ${attempt.ownerPid} has held ${file} for a minute. Let it finish, or delete that file.`,
      )
    await sleep(5 + Math.random() * 20)
    attempt = tryLock(file)
  }
  try {
    return await work()
  } finally {
    attempt.release()
  }
}
