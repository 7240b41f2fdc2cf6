import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import net from 'node:net'

const CHUNK_BYTES = 64 * 1024
/** More than a pipe can hold, and so a bound on reading from a child that never stops writing. */
const MAX_DRAINED_CHUNKS = 32

/**
 * One real pipe for a command's stdout and stderr, which keeps the two in order.
 * Node's own "pipes" are sockets, on which `echo > /dev/stderr` fails under Linux.
 */
export class OutputPipe {
  /** For the child. Close it once the child has started. */
  readonly writeEnd: number
  private readonly readEnd: number
  private readonly socket: net.Socket
  private readonly buffer = Buffer.allocUnsafe(CHUNK_BYTES)

  constructor(
    name: string,
    private receive: (chunk: Buffer) => void,
  ) {
    execFileSync('mkfifo', [name], {cwd: '/', env: {PATH: `/usr/bin:/bin:${process.env.PATH}`}, stdio: 'pipe'})
    this.readEnd = fs.openSync(name, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK)
    this.writeEnd = fs.openSync(name, fs.constants.O_WRONLY)
    fs.unlinkSync(name)
    const callback = (size: number): boolean => {
      this.receive(this.buffer.subarray(0, size))
      return true
    }
    const options = {fd: this.readEnd, readable: true, writable: false, onread: {buffer: this.buffer, callback}}
    this.socket = new net.Socket(options).on('error', () => {}).unref()
    this.socket.resume()
  }

  /** Delivers what has been written so far. What a child left behind writes later is read and dropped. */
  finish(): void {
    try {
      for (let count = 0; count < MAX_DRAINED_CHUNKS && !this.socket.destroyed; count++) {
        const size = fs.readSync(this.readEnd, this.buffer)
        if (size === 0) this.socket.destroy()
        else this.receive(this.buffer.subarray(0, size))
      }
    } catch {
      // The pipe is empty, and still held open.
    }
    this.receive = () => {}
  }
}
