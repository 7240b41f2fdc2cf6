import type {Project} from '../../config/project.js'
import {decodeText} from '../../platform/files.js'
import {httpRequest, readBody} from '../../platform/http.js'
import type {Hook} from './config.js'
import type {HttpTarget} from './http-entry.js'
import type {HookRun} from './reply.js'
import {failedRun, withinTimeLimit} from './time-limit.js'

const MAX_REPLY_BYTES = 16 * 1024 * 1024

/** Posts the event. A 2xx answer's body stands for a command's output, and anything else for no answer. */
export async function postHook(
  hook: Hook,
  {url, headers: written, variables}: HttpTarget,
  body: string,
  {project: {env, host}, signal}: {project: Project; signal: AbortSignal},
): Promise<HookRun> {
  const ignored: string[] = []
  const fill = (_: string, braced?: string, bare = ''): string => {
    const name = braced ?? bare
    if (variables.includes(name)) return env[name]?.replace(/[\r\n\0]/g, '') ?? ''
    ignored.push(`$${name} is empty in the headers of ${hook.command}. List it in "allowedEnvVars" in ${hook.file}.`)
    return ''
  }
  const own = Object.entries(written)
    .filter(([name]) => !/^(content-length|transfer-encoding)$/i.test(name))
    .map(([name, value]) => [name.toLowerCase(), value.replace(/\$(?:\{(\w+)\}|([A-Za-z_]\w*))/g, fill)])
  const headers = {
    'content-type': 'application/json',
    'user-agent': `cc-agent/${host.version}`,
    ...Object.fromEntries(own),
  }
  const run = await withinTimeLimit(hook, signal, 'could not be reached', async (until) => {
    const response = await httpRequest(url, {method: 'POST', headers, body, signal: until})
    const bytes = await readBody(response.body, MAX_REPLY_BYTES)
    if (bytes.length >= MAX_REPLY_BYTES) return failedRun(hook, `answered with over ${MAX_REPLY_BYTES / 2 ** 20} MiB`)
    if (!response.ok) return failedRun(hook, `answered HTTP ${response.status}`, decodeText(bytes))
    return {hook, code: 0, stdout: decodeText(bytes), stderr: ''}
  })
  return {...run, ignored}
}
