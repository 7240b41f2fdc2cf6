import {isSecretVariable} from '../../credentials.js'
import {nameSet} from '../../name-set.js'
import {Options} from '../options.js'
import {
  INLINE_CODE,
  mentions,
  type Profile,
  type Profiler,
  programs,
  READ_ONLY,
  RUNS_CODE,
  UNLISTED,
  using,
} from '../profile.js'
import type {Launch, Risk} from '../step.js'
import {type Arg, isKnown} from '../words.js'
import {asksForVersion, codeIn} from './interpreters.js'
import {REMOTE} from './writers.js'

const PUBLISHES: Risk = {tier: 'high', why: 'publishes, or changes an account'}
const FETCHES_CODE: Risk = {tier: 'high', why: 'may download a program and run it'}
const AFFECTS_MACHINE: Risk = {tier: 'high', why: 'affects the whole machine'}
const ONLY_BUILDS = /^(make|cmake|gcc|clang|rustc|java|tsc)$/
export const PUBLISHING_SUBCOMMANDS = nameSet(
  'publish unpublish deprecate dist-tag owner access token login adduser yank upload push deploy',
)
export const RISKY_CONTAINER_SUBCOMMANDS = nameSet('push login run exec rm rmi prune')
export const SECRET_PRINTERS: readonly RegExp[] = [
  /^gh auth token/i,
  /^gh auth status .*(-t|--show-token)/i,
  /^gcloud auth .*print-/i,
  /^aws configure get/i,
  /^aws configure export-/i,
  /^aws sts get-session/i,
  /^aws secretsmanager get-/i,
  /^aws ecr get-login/i,
  /^az account get-access/i,
  /^security find-/i,
  /^security dump-/i,
  /^kubectl config view .*--raw/i,
  /^kubectl get secret/i,
  /^(npm|pnpm|yarn) config get .*(auth|token)/i,
  /^vault read/i,
  /^vault kv get/i,
]
/** Formatters, each with the short option that makes it rewrite its files. */
export const REWRITE_OPTIONS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    prettier: '-w',
    gofmt: '-w',
    goimports: '-w',
    shfmt: '-w',
    'clang-format': '-i',
    autopep8: '-i',
    yapf: '-i',
  }),
)
/** The commands of `cc` that only report: these, and each of the topics below with each of the actions. */
export const REPORTING_COMMANDS = nameSet(
  'help version doctor cost permissions:test permissions:rules permissions:denials',
)
export const REPORTING_TOPICS = nameSet(
  'permissions hook hooks checkpoint session slash mcp config plugins skill skills goal agents',
)
export const REPORTING_ACTIONS = nameSet('list show get diff lint suggest inspect')

function onlyReports(texts: readonly string[]): boolean {
  const [topic = '', action] = texts.join(' ').replace(':', ' ').split(' ')
  if (REPORTING_COMMANDS.has(topic)) return true
  if (action === undefined) return topic === 'plugins' || topic === 'permissions'
  return REPORTING_COMMANDS.has(`${topic}:${action}`) || (REPORTING_TOPICS.has(topic) && REPORTING_ACTIONS.has(action))
}

const wordsOf = (args: readonly Arg[]): string[] => args.map(({text}) => text).filter((text) => !text.startsWith('-'))

/** Any program that has no profile of its own. */
export function unlisted(args: readonly Arg[], name = ''): Profile {
  const rewrites = args.some(({text}) => /^--(write|fix|in-place)$/.test(text) || REWRITE_OPTIONS.get(name) === text)
  const files = rewrites ? args.filter(({text}) => !text.startsWith('-')) : []
  return {...UNLISTED, uses: [...mentions(args), ...using('write', files, {only: 'tracked'})]}
}

function withRisk(risk: Risk): Profiler {
  return (args, name) => {
    const line = [name, ...args.map(({text}) => text)].join(' ')
    const printsSecret = SECRET_PRINTERS.some((pattern) => pattern.test(line))
    return {...unlisted(args), ...risk, exposes: printsSecret ? 'prints stored credentials' : undefined}
  }
}

/** Undefined for a runner that downloads even what is installed, as `pnpm dlx` does. */
function launchOf(options: Options, from: Launch['from'] | undefined): Launch | undefined {
  if (!from) return undefined
  if (options.hasExactly('--no-install --no --offline') && !options.hasExactly('-y --yes')) return {from, packages: []}
  const named = options.values(from === 'npm' ? '-p --package' : '--from')
  const packages = [...(named.length > 0 ? named : options.operands.slice(0, 1)), ...options.values('--with')]
  return packages.every(isKnown) ? {from, packages: packages.map(({text}) => text)} : undefined
}

function runner(args: readonly Arg[], risk: Risk, name: string, from?: Launch['from']): Profile {
  const valued = name === 'conda' ? '-n --name -p --prefix --cwd' : '-p --package -c --call --with --from --python'
  const options = new Options(args, valued, {endAtOperand: true})
  const [program, ...rest] = options.operands
  const command = program ? [{args: [{...program, text: program.text.replace(/(?<=.)@.*/, '')}, ...rest]}] : []
  const launch = launchOf(options, from)
  return {
    ...risk,
    ...(launch && {kind: 'launch', launch}),
    covers: true,
    runs: [...command, ...options.values('-c --call').map((script) => ({script}))],
  }
}

/** A package manager or build tool. `fetching` and `running` match its subcommands that run another program. */
function packageManager(fetching?: RegExp, running?: RegExp): Profiler {
  return (args, name) => {
    if (asksForVersion(args, name)) return READ_ONLY
    // Any word that follows an option may be that option's value, so the subcommand is one of several.
    const isOption = (arg?: Arg): boolean => arg?.text.startsWith('-') === true
    const last = args.findIndex((arg, index) => !isOption(arg) && !isOption(args[index - 1]))
    const candidates = args.slice(0, last < 0 ? undefined : last + (args[last]?.text === 'npm' ? 2 : 1))
    if (!candidates.slice(0, 1).every(isKnown)) {
      const isRisky = ({text}: Arg): boolean =>
        PUBLISHING_SUBCOMMANDS.has(text) ||
        [fetching, running, /^(eval|tool|pub)/].some((pattern) => pattern?.test(text))
      // In `make -j$(nproc)` or `gcc $CFLAGS`, what is computed is no subcommand that publishes.
      const isPlain = (args[0]?.head.startsWith('-') || ONLY_BUILDS.test(name)) && !args.some(isRisky)
      return withRisk(isPlain ? {...RUNS_CODE, kind: 'computed'} : RUNS_CODE)(args, name)
    }
    for (const [index, {text}] of candidates.entries()) {
      if (PUBLISHING_SUBCOMMANDS.has(text) || (name === 'npm' && /^pub/.test(text)))
        return withRisk(PUBLISHES)(args, name)
      if (text === 'eval' || (name === 'bun' && /^(-e|-p|--eval|--print)$/.test(text)))
        return {...INLINE_CODE, ...codeIn(args)}
      // `uv tool run` is the long form of `uvx`.
      if (name === 'uv' && text === 'tool' && args[index + 1]?.text === 'run')
        return {...unlisted(args), ...runner(args.slice(index + 2), FETCHES_CODE, name, 'uv')}
      if (fetching?.test(text))
        return runner(args.slice(index + 1), FETCHES_CODE, name, /^(exec?|x)$/.test(text) ? 'npm' : undefined)
      if (running?.test(text)) return runner(args.slice(index + 1), UNLISTED, name)
    }
    return withRisk(UNLISTED)(args, name)
  }
}

/** `cc` is also the C compiler, whose arguments are files and options but never a bare word. */
function ownProgram(args: readonly Arg[]): Profile {
  const texts = args.map(({text}) => text)
  const compiles =
    (args[0]?.certainty === 'unknown' || /^[-\w./]*[./]|^-/.test(texts[0] ?? '')) &&
    texts.some((text) => /\.(c|cc|cpp|[ohsSam])$/.test(text)) &&
    !texts.some((text) => /^(-p|--print|agent)$/.test(text))
  const reports =
    onlyReports(texts) ||
    texts[0] === '--version' ||
    (texts.at(-1) === '--help' && texts.length <= 3 && !texts.includes('--'))
  if (args.every(isKnown) && (compiles || reports)) return {...UNLISTED, uses: compiles ? mentions(args) : []}
  return {
    tier: 'guarded',
    kind: compiles ? 'computed' : undefined,
    why: 'changes what cc itself may do, or starts another agent',
    instead: 'Leave that to the user',
  }
}

function containers(args: readonly Arg[], name: string): Profile {
  const isRisky = wordsOf(args).some((word) => RISKY_CONTAINER_SUBCOMMANDS.has(word))
  return asksForVersion(args, name) ? READ_ONLY : withRisk(isRisky ? AFFECTS_MACHINE : UNLISTED)(args, name)
}

export const TOOLS = programs({
  'cc cc-agent': ownProgram,
  'npx bunx': (args, name) => runner(args, FETCHES_CODE, name, 'npm'),
  uvx: (args, name) => runner(args, FETCHES_CODE, name, 'uv'),
  pnpx: (args, name) => runner(args, FETCHES_CODE, name),
  npm: packageManager(/^(exec|exe|x|create)$/),
  'pnpm yarn bun': packageManager(/^(dlx|x|create)$/, /^exec$/),
  pipx: packageManager(/^run$/),
  'uv poetry pipenv pdm hatch conda': packageManager(undefined, /^run$/),
  bundle: packageManager(undefined, /^exec$/),
  'cargo gem twine deno mvn mvnw gradle gradlew pip go rustc gcc clang java make cmake tsc': packageManager(),
  'docker podman docker-compose': containers,
  gh: (args, name) =>
    withRisk(/^\w+ (view|list|status|diff|checks)( |$)/.test(wordsOf(args).join(' ')) ? UNLISTED : REMOTE)(args, name),
  'ssh sftp ftp telnet nc ncat netcat socat kubectl helm terraform tofu pulumi aws gcloud gsutil az glab vault':
    withRisk(REMOTE),
  'vercel netlify flyctl heroku wrangler ansible ansible-playbook': withRisk(REMOTE),
  'claude codex gemini': withRisk({tier: 'high', why: 'starts another agent'}),
  'pkill killall crontab at systemctl launchctl service mount umount security fdisk parted tmux screen':
    withRisk(AFFECTS_MACHINE),
  'shutdown reboot halt poweroff': () => ({tier: 'guarded', why: 'stops the machine'}),
  printenv(args) {
    const {operands} = new Options(args)
    const secret = operands.find((arg) => !isKnown(arg) || isSecretVariable(arg.text))
    return {
      ...READ_ONLY,
      exposes: operands.length === 0 ? 'prints the whole environment' : secret && `prints ${secret.text}`,
    }
  },
})
