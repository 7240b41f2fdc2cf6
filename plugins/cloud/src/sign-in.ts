// The clouds' libraries read `process.env` and nothing else. They run in a thread whose `process.env` is the run's,
// so that they obey the settings' `env` and a program's, and so that cancelling ends them.
import {once} from 'node:events'
import {parentPort, Worker, workerData} from 'node:worker_threads'
import type {HttpResponse, ProviderContext} from 'cc-agent/plugin'

const TIMEOUT_MS = 60_000
/** A credential is renewed this long before it ends. */
const MARGIN_MS = 5 * 60_000

interface Grant<Credential> {
  credential: Credential
  expiresAt?: number
}

export interface Cloud<Credential> {
  name: string
  /** How to sign in. */
  advice: string
  /** Runs in the thread. */
  lookUp(): Promise<Grant<Credential>>
}

/** Called as a provider's file loads. In the thread that was started for this cloud, it does the look-up. */
export function serveLookUp(cloud: Cloud<unknown>): void {
  if (workerData?.signInTo !== cloud.name) return
  cloud.lookUp().then(
    (grant) => parentPort?.postMessage({grant}),
    (error: Error) => parentPort?.postMessage({problem: error.message}),
  )
}

async function lookUp<Credential>(cloud: Cloud<Credential>, cc: ProviderContext): Promise<Grant<Credential>> {
  const workerData = {signInTo: cloud.name}
  // Its output is kept off the terminal.
  const worker = new Worker(__filename, {workerData, env: {...cc.env}, execArgv: [], stdout: true, stderr: true})
  const timeout = AbortSignal.timeout(TIMEOUT_MS)
  try {
    const [{grant, problem}] = await once(worker, 'message', {signal: AbortSignal.any([cc.signal, timeout])})
    if (grant) return grant
    throw new Error(problem)
  } catch (error) {
    const [cause = ''] = timeout.aborted ? ['it took over a minute'] : (error as Error).message.split('\n')
    throw new Error(`could not sign in to ${cloud.name} (${cause.slice(0, 250).replace(/\.$/, '')}). ${cloud.advice}`)
  } finally {
    void worker.terminate()
  }
}

/** Sends with a credential that is kept until it ends. If a kept one is refused, sends again with a new one. */
export async function signedIn<Credential>(
  cloud: Cloud<Credential>,
  cc: ProviderContext,
  send: (credential: Credential) => Promise<HttpResponse>,
): Promise<HttpResponse> {
  const state = cc.use<{grant?: Grant<Credential>}>(cloud.name, () => ({}))
  const {grant} = state
  if (grant && (grant.expiresAt ?? Number.POSITIVE_INFINITY) - MARGIN_MS > Date.now()) {
    const response = await send(grant.credential)
    if (![401, 403].includes(response.status)) return response
  }
  state.grant = await lookUp(cloud, cc)
  return send(state.grant.credential)
}
