import {formatTable} from '../../core/table.js'
import {plural} from '../../core/text.js'
import type {Call} from '../../engine/commands/index.js'
import {examine} from './examine.js'

interface DoctorFlags {
  provider?: string
  model?: string
  'base-url'?: string
  offline?: boolean
  json?: boolean
}

export async function doctor(call: Call<DoctorFlags>): Promise<number> {
  const {flags, host, commands, openProject, conversation} = call
  const checks = await examine({
    host,
    commands,
    openProject,
    conversation,
    model: {provider: flags.provider, model: flags.model, baseUrl: flags['base-url']},
    offline: flags.offline === true,
  })
  const count = (wanted: string): number => checks.filter(({status}) => status === wanted).length
  call.report(flags.json, {ok: count('fail') === 0, checks}, () => {
    const rows = checks.map(({status, name, detail}) => [status === 'ok' ? status : status.toUpperCase(), name, detail])
    return `${formatTable(rows)}\n\n${plural(count('fail'), 'failure')}, ${plural(count('warn'), 'warning')}.`
  })
  return count('fail') > 0 ? 1 : 0
}
