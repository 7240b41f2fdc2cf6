import {nameSet} from '../name-set.js'
import type {Risk} from './step.js'

/** Variables that change only how a program reports or which of its own modes it uses. `LC_*` do too. */
export const HARMLESS_VARIABLES = nameSet(
  `CI NODE_ENV NODE_NO_WARNINGS RAILS_ENV RACK_ENV APP_ENV MIX_ENV FLASK_ENV LANG LANGUAGE TZ TERM COLORTERM COLUMNS
   LINES NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE DEBUG VERBOSE LOG_LEVEL PORT RUST_BACKTRACE RUST_LOG
   CARGO_TERM_COLOR GOOS GOARCH GO111MODULE CGO_ENABLED PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED
   PYTHONUTF8 GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL
   GIT_COMMITTER_DATE GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS`,
)
export const HARMLESS_ASSIGNMENTS = nameSet(
  'PAGER= PAGER=cat GIT_PAGER= GIT_PAGER=cat GIT_EDITOR=true GIT_EDITOR=: GIT_TRACE=0 GIT_TRACE=1 GIT_TRACE=2 IFS=',
)

/** Variables that decide which code a program loads or runs. */
export const CODE_VARIABLES = nameSet(
  `PATH HOME ENV IFS SHELL SHELLOPTS BASHOPTS PS4 PROMPT_COMMAND ZDOTDIR XDG_CONFIG_HOME EDITOR VISUAL LESSOPEN
   LESSCLOSE NODE_OPTIONS PERL5OPT RUBYOPT PYTHONSTARTUP RUSTC_WRAPPER RIPGREP_CONFIG_PATH SSH_ASKPASS`,
)
export const CODE_VARIABLE_PATTERNS: readonly RegExp[] = [
  /^LD_\w+$/,
  /^DYLD_\w+$/,
  /^GIT_\w+$/,
  /^BASH_\w+$/,
  /^CC_\w+$/,
  /^CLAUDE_\w+$/,
  /^npm_config_\w+$/i,
  /^\w*PAGER$/,
  /^\w*JAVA\w*_OPTIONS$/,
]

/** Of those, the ones that hold a command, or that change what git or an agent does with one. */
const STEERS_COMMANDS = /^(GIT|CC|CLAUDE|BASH|LESS|SSH)|(PAGER|EDITOR|VISUAL|COMMAND|PS4)$/

/**
 * The risk in setting a variable; undefined when there is none.
 * A lower-case name that is not exported is the line's own, unless the environment already has it.
 */
export function riskOfSetting(name: string, value: string | undefined, reachesPrograms: boolean): Risk | undefined {
  if (HARMLESS_VARIABLES.has(name) || /^LC_\w+$/.test(name) || HARMLESS_ASSIGNMENTS.has(`${name}=${value ?? '?'}`))
    return undefined
  if (CODE_VARIABLES.has(name) || CODE_VARIABLE_PATTERNS.some((pattern) => pattern.test(name)))
    return {
      tier: 'high',
      why: `sets ${name}, which can make programs run other code`,
      kind: STEERS_COMMANDS.test(name) && !/^(:|true|cat)$/.test(value ?? '') ? undefined : 'code',
    }
  if (!reachesPrograms && /^[a-z_][a-z\d_]*$/.test(name)) return undefined
  return {tier: 'medium', why: `sets ${name}, which may change what programs do`}
}
