import type {Call} from '../../../engine/commands/index.js'
import {openInBrowser} from '../../../platform/browser.js'
import {resolveTyped} from '../../../platform/paths.js'
import {logIn} from './login.js'
import {LoginStore} from './store.js'
import {loginTarget} from './target.js'

interface LoginFlags {
  scope?: string
  'client-id'?: string
  'client-credentials'?: boolean
  'private-key'?: string
  issuer?: string
  port?: number
  'no-open'?: boolean
  json?: boolean
}

export async function login(call: Call<LoginFlags, {server: string}>): Promise<void> {
  const {args, flags} = call
  const project = call.openProject()
  const {warn} = call
  const visit = ({href}: URL): void => {
    call.channel.emit({type: 'notice', text: `Open this address to log in:\n\n  ${href}\n`})
    if (!flags['no-open']) openInBrowser(href, project.host.env)
  }
  const keyFile =
    flags['private-key'] && resolveTyped(flags['private-key'], project.workspace.cwd, project.host.places.home)
  const machine = flags['client-credentials'] ? {keyFile, issuer: flags.issuer} : undefined
  const options = {scope: flags.scope, clientId: flags['client-id'], port: flags.port, machine, visit, warn}
  const {url, file} = await logIn(project, loginTarget(project, args.server, warn), options)
  call.report(flags.json, {url, file}, () => `Logged in to ${url}.`)
}

export async function logout(call: Call<{json?: boolean}, {server: string}>): Promise<void> {
  const {args, flags} = call
  const project = call.openProject()
  const store = new LoginStore(project.host.places, loginTarget(project, args.server, call.warn).url)
  const removed = await store.locked(() => store.remove())
  const {url} = store
  call.report(flags.json, {url, removed}, () => (removed ? `Logged out of ${url}.` : `There was no login for ${url}.`))
}
