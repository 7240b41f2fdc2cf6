import {type ChildProcess, fork} from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type {Project} from '../../config/project.js'
import {CcError} from '../../core/errors.js'
import {resolveLinks} from '../../platform/files.js'
import type {Reply, Request} from './protocol.js'

const GONE: Reply = {failure: 'its helper process has ended'}

/** Our side of helper.ts. The helper clears up, and ends, once we let go of it or die. */
export class HelperClient {
  /** The one place outside the roots where commands may write. */
  readonly temporary: string
  private readonly child: ChildProcess
  private readonly ended: Promise<unknown>
  private readonly waiting: ((reply: Reply) => void)[] = []

  constructor({host, env}: Project) {
    const folder = resolveLinks(fs.mkdtempSync(path.join(os.tmpdir(), 'cc-box-')))
    this.temporary = path.join(folder, 'tmp')
    // The library adds protections of its own under its working directory, so it gets an empty one.
    const cwd = path.join(folder, 'empty')
    for (const made of [this.temporary, cwd]) fs.mkdirSync(made)
    this.child = fork(path.join(host.places.packageRoot, 'dist', 'engine', 'sandbox', 'helper.js'), [folder], {
      cwd,
      env: {...env, TMPDIR: folder},
      execArgv: [],
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
    this.child.on('message', (reply: Reply) => this.waiting.shift()?.(reply))
    this.ended = new Promise((resolve) => this.child.on('exit', resolve).on('error', resolve))
    void this.ended.then(() => {
      for (const answer of this.waiting.splice(0)) answer(GONE)
    })
  }

  async ask(request: Request): Promise<string> {
    const reply = await new Promise<Reply>((resolve) => {
      if (!this.child.connected) return resolve(GONE)
      this.waiting.push(resolve)
      this.child.send(request)
    })
    if ('failure' in reply) throw new CcError(reply.failure)
    return reply.line
  }

  async close(): Promise<void> {
    if (this.child.connected) this.child.disconnect()
    await this.ended
  }
}
