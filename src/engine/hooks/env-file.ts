// CLAUDE_ENV_FILE: shell lines with which a SessionStart hook sets variables for the session's commands.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type {Project} from '../../config/project.js'
import type {Env} from '../../core/host.js'
import {oneLine} from '../../core/text.js'
import {readUserFile} from '../../platform/files.js'
import {findProgram, runProcess} from '../../platform/process.js'

const TIMEOUT_MS = 30_000
const SHELL_VARIABLES = ['_', 'SHLVL', 'PWD', 'OLDPWD']
const PRINT = 'for _cc in $(compgen -e); do printf "%s=%s\\0" "$_cc" "${!_cc}"; done'
const SCRIPT = `_cc_lines=$(cat); ${PRINT}; printf '\\0'; set -a; eval "$_cc_lines" >/dev/null; set +a; unset _cc; ${PRINT}`

/** Lends `use` an empty file, and gives what was written to it. */
export async function withEnvFile<Run>(use: (file: string) => Promise<Run>): Promise<Run & {envLines?: string}> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cc-env-'))
  const file = path.join(folder, 'env.sh')
  try {
    fs.writeFileSync(file, '')
    return {...(await use(file)), envLines: readUserFile(file)}
  } finally {
    fs.rmSync(folder, {force: true, recursive: true})
  }
}

function parse(listing: string): Env {
  const pairs = listing.split('\0').flatMap((entry) => {
    const at = entry.indexOf('=')
    return at > 0 ? [[entry.slice(0, at), entry.slice(at + 1)]] : []
  })
  return Object.fromEntries(pairs)
}

/** Runs the lines once, and gives the variables that they changed. One that they unset is undefined. */
export async function variablesSetBy(
  lines: string,
  {env, workspace: {cwd}}: Project,
  signal: AbortSignal,
): Promise<{variables: Env; warnings: string[]}> {
  const options = {cwd, env, input: lines.replaceAll('\r\n', '\n'), signal, timeoutMs: TIMEOUT_MS}
  const {stdout, stderr} = await runProcess(findProgram('bash', env) ?? 'bash', ['--norc', '-c', SCRIPT], options)
  const [before = {}, after = {}] = stdout.toString().split('\0\0').map(parse)
  const complaint = oneLine(stderr.toString(), 300)
  if (Object.keys(after).length === 0)
    return {variables: {}, warnings: [`CLAUDE_ENV_FILE did not run to its end, so it set nothing. ${complaint}`.trim()]}
  const changed = Object.keys({...before, ...after}).filter(
    (name) => before[name] !== after[name] && !SHELL_VARIABLES.includes(name),
  )
  return {
    variables: Object.fromEntries(changed.map((name) => [name, after[name]])),
    warnings: complaint ? [`A line of CLAUDE_ENV_FILE failed: ${complaint}`] : [],
  }
}
