import fs from 'node:fs'
import {UsageError} from '../../core/errors.js'
import {Halt} from '../../core/events.js'
import {decodeText} from '../../platform/files.js'
import type {Stopper} from './stopper.js'

export const MAX_INPUT_BYTES = 10 * 1024 * 1024
const FIRST_BYTE_WAIT_MS = 3000

export const inputTooLarge = (): UsageError =>
  new UsageError(
    `The input is over the limit of ${MAX_INPUT_BYTES / 1024 / 1024} MiB. Save it to a file, and name that in the prompt.`,
  )

/** A terminal and /dev/null are both character devices, and neither is input that was piped to us. */
function isPiped(): boolean {
  try {
    const stats = fs.fstatSync(0)
    return !stats.isCharacterDevice() && !stats.isDirectory()
  } catch {
    return false
  }
}

/** What was piped in. Unless `patient`, a pipe that stays silent is given up on, and speaking later fails the run. */
export async function readStdin(patient: boolean, stopper: Stopper, warn: (text: string) => void): Promise<string> {
  if (!isPiped()) return ''
  const {stdin} = process
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    const take = (chunk: Buffer): void => {
      clearTimeout(timer)
      size += chunk.length
      if (size > MAX_INPUT_BYTES) stdin.destroy(inputTooLarge())
      else chunks.push(chunk)
    }
    const giveUp = (): void => {
      if (size > 0) return
      warn('Nothing came on stdin in 3 s, so the run goes on without it. Pass --stdin to wait, or < /dev/null not to.')
      const late = 'Input came on stdin after the run had started without it. Pass --stdin to wait for it.'
      stdin.off('data', take).once('data', () => stopper.stop(new Halt('error', late)))
      resolve('')
    }
    // The immediate lets input that is already waiting be read first, however late the timer fired.
    const timer = patient ? undefined : setTimeout(() => setImmediate(giveUp), FIRST_BYTE_WAIT_MS)
    stopper.signal.addEventListener('abort', () => reject(stopper.signal.reason))
    stdin.on('data', take).on('error', reject)
    stdin.on('end', () => {
      clearTimeout(timer)
      resolve(decodeText(Buffer.concat(chunks)))
    })
  })
}
