import path from 'node:path'
import {PassThrough} from 'node:stream'
import {pathToFileURL} from 'node:url'
import type {PluginContext} from 'cc-agent/plugin'
import {
  ConfigurationRequest,
  createProtocolConnection,
  DidChangeConfigurationNotification,
  InitializedNotification,
  InitializeRequest,
  type ProtocolConnection,
  type ServerCapabilities,
} from 'vscode-languageserver-protocol/node'
import type {Definition} from './definitions.js'

export interface Connection {
  rpc: ProtocolConnection
  /** Settles when the handshake is done. */
  ready: Promise<ServerCapabilities>
  /** Resolves with the reason when the server can no longer be used. */
  ended: Promise<string>
}

/** Requests that need no more than an answer. */
const ACKNOWLEDGED = ['client/unregisterCapability', 'window/workDoneProgress/create', 'workspace/diagnostic/refresh']

async function shakeHands(rpc: ProtocolConnection, definition: Definition, root: string): Promise<ServerCapabilities> {
  const uri = pathToFileURL(root).href
  const {capabilities} = await rpc.sendRequest(InitializeRequest.type, {
    processId: process.pid,
    clientInfo: {name: 'cc'},
    rootUri: uri,
    workspaceFolders: [{uri, name: path.basename(root)}],
    initializationOptions: definition.initializationOptions,
    capabilities: {
      workspace: {configuration: true},
      textDocument: {publishDiagnostics: {versionSupport: true}, diagnostic: {dynamicRegistration: true}},
    },
  })
  await rpc.sendNotification(InitializedNotification.type, {})
  await rpc.sendNotification(DidChangeConfigurationNotification.type, {settings: definition.settings ?? {}})
  return capabilities
}

/** Starts a server. It ends with the conversation. */
export function connect(definition: Definition, cc: PluginContext): Connection {
  const {command, args, env, settings} = definition
  const child = cc.spawn(command, args, {cwd: cc.projectRoot, env})
  let lastWords = ''
  child.stderr.on('data', (chunk: Buffer) => {
    lastWords = (lastWords + chunk).slice(-200)
  })
  // A write to a server that has died must not fail: its end is reported once, below.
  const input = new PassThrough()
  input.pipe(child.stdin.on('error', () => input.resume()))
  const rpc = createProtocolConnection(child.stdout, input)
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(`could not be started (${error.message})`))
    child.on('close', (code, signal) => {
      const words = lastWords.trim().split('\n').at(-1)
      resolve(`ended with ${signal ?? `status ${code}`}${words ? ` (${words})` : ''}`)
    })
    rpc.onError(() => {
      resolve('wrote something that is not the language server protocol')
      child.stdout.destroy()
      child.kill()
    })
  })
  const sectionOf = (name = ''): unknown =>
    name
      .split('.')
      .reduce((value, key) => (key ? (value as Record<string, unknown> | undefined)?.[key] : value), settings)
  rpc.onRequest(ConfigurationRequest.type, ({items}) => items.map(({section}) => sectionOf(section) ?? null))
  for (const method of ACKNOWLEDGED) rpc.onRequest(method, () => null)
  rpc.listen()
  return {rpc, ended, ready: shakeHands(rpc, definition, cc.projectRoot)}
}
