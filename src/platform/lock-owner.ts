// Who holds a lock. A pid alone cannot say: it is given out again, and means nothing in another container.
import fs from 'node:fs'
import os from 'node:os'
import {errorCode} from '../core/errors.js'

/** A holder touches its lock this often, for those who cannot see its process. */
export const HEARTBEAT_MS = 1000
export const LAPSE_MS = 15_000
/** How long a lock may be empty, between its creation and its owner's write, before it counts as abandoned. */
const UNSIGNED_GRACE_MS = 2000
/** How far the system's record of a start may be from the process's own. */
const START_TOLERANCE_MS = 5000
const TICK_MS = 10
const STARTED_AT = Math.round(Date.now() - process.uptime() * 1000)

export interface Owner {
  pid: number
  isAlive: boolean
  /** It runs in another container or on another machine. */
  isElsewhere: boolean
}

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}

function orEmpty(read: () => string): string {
  try {
    return read().trim()
  } catch {
    return ''
  }
}

/** Linux's record of a process. `ticks` is its start, counted from boot, so no change of the clock moves it. */
function processRecord(pid: number | 'self'): {pid: number; isZombie: boolean; ticks: number} | undefined {
  const text = orEmpty(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ')
  const ticks = Number(fields[19])
  return ticks > 0 ? {pid: Number.parseInt(text, 10), isZombie: fields[0] === 'Z', ticks} : undefined
}

/** Undefined where there is no /proc, or it is that of another pid namespace. */
function ownTicks(): number | undefined {
  const record = processRecord('self')
  return record?.pid === process.pid ? record.ticks : undefined
}

const OWN_TICKS = ownTicks()
/** The same for all the processes that can see each other's pids. */
const PLACE = [
  encodeURIComponent(os.hostname()),
  orEmpty(() => fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')),
  orEmpty(() => fs.readlinkSync('/proc/self/ns/pid')),
].join('/')

/** Version 0.1.0 wrote, and reads, the first two fields. */
export const SIGNATURE = `${process.pid} ${STARTED_AT} ${PLACE} ${OWN_TICKS ?? 0}`

function startByPs(pid: number): number {
  const {execFileSync} = process.getBuiltinModule('node:child_process')
  const env = {PATH: '/usr/bin:/bin', LC_ALL: 'C', TZ: 'UTC'}
  const said = orEmpty(() => execFileSync('ps', ['-o', 'lstart=', '-p', `${pid}`], {env, stdio: 'pipe'}).toString())
  return Date.parse(`${said} UTC`)
}

/** Whether the process with this pid is the one that signed. Where that cannot be told, it is. */
function isSigner(pid: number, startedAt: number, ticks: number, silentMs: number): boolean {
  if (!isAlive(pid)) return false
  const startsAt = (time: number): boolean => !(Math.abs(time - startedAt) > START_TOLERANCE_MS)
  const record = OWN_TICKS && processRecord(pid)
  if (!record) return silentMs < 2 * HEARTBEAT_MS || startsAt(startByPs(pid))
  if (record.isZombie) return false
  return ticks > 0 ? record.ticks === ticks : startsAt(STARTED_AT + (record.ticks - OWN_TICKS) * TICK_MS)
}

/** The owner of a lock that holds `signature`, and was last touched `silentMs` ago. */
export function ownerBy(signature: string, silentMs: number): Owner {
  if (signature === '') return {pid: 0, isAlive: silentMs < UNSIGNED_GRACE_MS, isElsewhere: false}
  const [id, startedAt, place = PLACE, ticks] = signature.trim().split(' ')
  const pid = Number(id) || 0
  if (place !== PLACE) return {pid, isAlive: silentMs < LAPSE_MS, isElsewhere: true}
  const lives =
    pid === process.pid ? signature === SIGNATURE : isSigner(pid, Number(startedAt), Number(ticks), silentMs)
  return {pid, isAlive: lives, isElsewhere: false}
}
