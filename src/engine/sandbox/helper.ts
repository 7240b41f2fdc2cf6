// The process that hosts @anthropic-ai/sandbox-runtime for one run. The library keeps one configuration per
// process, shuts down on SIGINT and starts a socat; apart from cc, it can also clear up after `kill -9`.
import fs from 'node:fs'
import path from 'node:path'
import type {SandboxRuntimeConfig} from '@anthropic-ai/sandbox-runtime'
import {messageOf} from '../../core/errors.js'
import {resolveLinks} from '../../platform/files.js'
import {isInside} from '../../platform/paths.js'
import {findProgram, killGroup} from '../../platform/process.js'
import {Mounts} from './mounts.js'
import type {Confinement, Reply, Request} from './protocol.js'

const SHUTDOWN_MS = 3000
const NOBODY = 65534

/**
 * The library drops every capability, and without CAP_SETFCAP Linux does not let user 0 into the nested namespace
 * that its socket filter needs. Under another number root keeps its files, and gains nothing.
 */
function withoutRoot(line: string): string {
  if (process.platform !== 'linux' || process.geteuid?.() !== 0) return line
  return line.replace(' --new-session ', ` --uid ${NOBODY}$&`)
}

/** The library finds programs with `which`, so without that it would call even the bundled ripgrep missing. */
function requirePrograms(): void {
  if (process.platform !== 'linux') return
  const missing = ['bwrap', 'socat', 'bash', 'which'].filter((name) => !findProgram(name, process.env))
  if (missing.length > 0) throw new Error(`PATH has no ${missing.join(', ').replace('bwrap', 'bubblewrap (bwrap)')}`)
}

class Host {
  private readonly library = import('@anthropic-ai/sandbox-runtime')
  /** Looked up once, so that no command can put its own in their place. */
  private readonly programs = ['bash', 'bwrap', 'socat'].map((name) => findProgram(name, process.env))
  private readonly keepAbsent = new Set<string>()
  private readonly mounts = new Mounts()
  private started = false

  async answer(request: Request): Promise<Reply> {
    const {SandboxManager} = await this.library
    if (request.type === 'release') {
      this.removeForbidden()
      SandboxManager.cleanupAfterCommand()
      return {line: ''}
    }
    const config = await this.configOf(request.confinement)
    if (this.started) SandboxManager.updateConfig(config)
    else {
      requirePrograms()
      await SandboxManager.initialize(config)
      const [weakness] = SandboxManager.checkDependencies().warnings
      if (weakness) throw new Error(weakness)
      this.started = true
    }
    for (const file of request.confinement.keepAbsent) this.keepAbsent.add(file)
    return {line: withoutRoot(await SandboxManager.wrapWithSandbox(request.script, this.programs[0]))}
  }

  async stop(): Promise<void> {
    this.removeForbidden()
    await (await this.library).SandboxManager.reset()
  }

  private removeForbidden(): void {
    for (const file of this.keepAbsent)
      if (resolveLinks(path.dirname(file)) === path.dirname(file)) fs.rmSync(file, {force: true, recursive: true})
  }

  private async configOf(confinement: Confinement): Promise<SandboxRuntimeConfig> {
    const {getDefaultWritePaths, NetworkConfigSchema} = await this.library
    const {allowedDomains, deniedDomains, allowLocalBinding, allowWrite} = confinement
    const issue = NetworkConfigSchema.safeParse({allowedDomains, deniedDomains}).error?.issues[0]
    if (issue) throw new Error(`sandbox.network.${issue.path.join('.')}: ${issue.message}`)
    // The library opens a few folders of Claude Code's to every command.
    const unwanted = getDefaultWritePaths().filter(
      (folder) =>
        !folder.startsWith('/dev/') && fs.existsSync(folder) && !allowWrite.some((ours) => isInside(folder, ours)),
    )
    const filesystem = this.mounts.filesystemOf(confinement)
    const [, bwrapPath, socatPath] = this.programs
    return {
      network: {allowedDomains, deniedDomains, allowLocalBinding},
      filesystem: {...filesystem, denyWrite: [...filesystem.denyWrite, ...unwanted]},
      ripgrep: {command: (await import('@vscode/ripgrep')).rgPath},
      bwrapPath,
      socatPath,
    }
  }
}

function serve(folder: string): void {
  const host = new Host()
  let turn = Promise.resolve()
  process.on('message', (request: Request) => {
    turn = turn.then(async () => {
      const reply = await host.answer(request).catch((error: unknown) => ({failure: messageOf(error)}))
      process.send?.(reply, () => {})
    })
  })
  const leave = (): void => {
    try {
      fs.rmSync(folder, {force: true, recursive: true, maxRetries: 3})
    } finally {
      killGroup(process.pid)
    }
  }
  const stop = (): void => {
    setTimeout(leave, SHUTDOWN_MS)
    void turn.then(() => host.stop()).finally(leave)
  }
  if (process.connected) process.on('disconnect', stop)
  else stop()
}

if (process.send && process.argv[2]) serve(process.argv[2])
