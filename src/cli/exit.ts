import fs from 'node:fs'
import {CcError, errorCode, messageOf} from '../core/errors.js'
import {printable} from '../core/text.js'

/** Shows a failure without a stack trace (CC_DEBUG=1 adds one), and returns the exit code for it. */
export function reportFailure(error: unknown): number {
  const {code, oclif} = (error ?? {}) as {code?: string; oclif?: {exit?: number}}
  if (code !== 'EEXIT') process.stderr.write(`cc: ${printable(messageOf(error))}\n`)
  if (process.env.CC_DEBUG && error instanceof Error) process.stderr.write(`${error.stack}\n`)
  return error instanceof CcError ? error.exitCode : (oclif?.exit ?? 1)
}

/** A reader that closed its pipe has had enough. Any other failure to write must not end in success. */
export function failOnLostOutput(): void {
  process.stdout.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') throw error
  })
}

/** Node takes a short write to a file for a whole one, so a full disk would cut the output without a word. */
export function writeFilesWhole(): void {
  if (!fs.fstatSync(1).isFile()) return
  process.stdout._write = (chunk: Buffer, _encoding, done) => {
    try {
      fs.writeFileSync(1, chunk)
    } catch (error) {
      return done(error as Error)
    }
    done()
  }
}

/** Waits until a slow reader has taken all the output, or has closed its pipe. */
export async function flushOutput(): Promise<void> {
  for (const stream of [process.stdout, process.stderr])
    if (stream.writableLength > 0) await new Promise((done) => stream.on('error', done).write('', done))
  // A write that failed is reported a moment later, and must not end in success.
  await new Promise((done) => setImmediate(done))
}
