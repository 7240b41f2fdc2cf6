import type {Risk} from './step.js'

/** Variables that change only how a program reports or which of its own modes it uses. */
const HARMLESS = new RegExp(
  `^(${`CI NODE_ENV NODE_NO_WARNINGS RAILS_ENV RACK_ENV APP_ENV MIX_ENV FLASK_ENV LANG LANGUAGE LC_\\w+ TZ TERM COLORTERM
    COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR(_FORCE)? DEBUG VERBOSE LOG_LEVEL PORT RUST_BACKTRACE RUST_LOG
    CARGO_TERM_COLOR GOOS GOARCH GO111MODULE CGO_ENABLED PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED
    PYTHONUTF8 GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL|DATE) GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS`
    .split(/\s+/)
    .join('|')})$`,
)
const HARMLESS_SETTING = /^((GIT_)?PAGER=(cat)?|GIT_EDITOR=(true|:)|GIT_TRACE=[012]|IFS=)$/

/** Variables that decide which code a program loads or runs. */
const RUNS_CODE =
  /^((LD|DYLD|GIT|BASH|CC|CLAUDE)_\w+|PATH|HOME|ENV|IFS|SHELL|SHELLOPTS|BASHOPTS|PS4|PROMPT_COMMAND|ZDOTDIR|XDG_CONFIG_HOME|\w*PAGER|EDITOR|VISUAL|LESS(OPEN|CLOSE)|NODE_OPTIONS|PERL5OPT|RUBYOPT|PYTHONSTARTUP|\w*JAVA\w*_OPTIONS|RUSTC_WRAPPER|RIPGREP_CONFIG_PATH|SSH_ASKPASS|npm_config_\w+|NPM_CONFIG_\w+)$/

/**
 * The risk in setting a variable; undefined when there is none.
 * A lower-case name that is not exported is the line's own, unless the environment already has it.
 */
export function riskOfSetting(name: string, value: string | undefined, reachesPrograms: boolean): Risk | undefined {
  if (HARMLESS.test(name) || HARMLESS_SETTING.test(`${name}=${value ?? '?'}`)) return undefined
  if (RUNS_CODE.test(name)) return {tier: 'high', why: `sets ${name}, which can make programs run other code`}
  if (!reachesPrograms && /^[a-z_][a-z\d_]*$/.test(name)) return undefined
  return {tier: 'medium', why: `sets ${name}, which may change what programs do`}
}
