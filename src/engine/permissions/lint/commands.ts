import type {Project} from '../../../config/project.js'
import type {Part} from '../finding.js'
import {judgeLine} from '../judge-shell.js'
import {policyOf} from '../policy.js'
import {CommandPattern} from '../rules/command-pattern.js'
import type {Rule} from '../rules/rule.js'
import {ANYTHING, type Fault, neverMatches} from './fault.js'
import {sampleCommand} from './shadows.js'

/** Lines in which CODE can be any program. They are only judged. */
const ESCAPES = [
  ...['python', 'python3', 'pypy', 'zsh', 'fish'].map((program) => `${program} -c CODE`),
  ...['node', 'tsx', 'bun', 'perl', 'ruby', 'lua', 'Rscript', 'osascript'].map((program) => `${program} -e CODE`),
  ...['bash', 'sh', 'eval', 'source', 'php -r', 'deno eval', 'pwsh -c', 'ssh', 'docker run', 'podman run'].map(
    (program) => `${program} CODE`,
  ),
  ...['npx', 'bunx', 'uvx', 'npm exec', 'pnpm dlx', 'pnpm exec', 'yarn dlx', 'uv run', 'poetry run', 'bundle exec'].map(
    (program) => `${program} CODE`,
  ),
  `awk 'BEGIN{system("CODE")}'`,
  "git -c 'alias.x=!CODE' x",
]

/** The parts of a line, judged in the default mode with no other rule. */
function judgedWith(rule: Rule, line: string, project: Project): Part[] {
  const policy = policyOf(project, [rule], {})
  return judgeLine(line, {
    policy,
    tool: rule.wide ? project.catalog.tools.providing('shell') : (rule.named[0] ?? rule.tool),
    mode: 'default',
    grants: [policy.rules.allow],
    hookAllowed: false,
    editsAsk: false,
    sandboxed: false,
    canRestore: () => false,
  })
}

const anyCommand = (how: string): Fault => ({
  kind: 'any-command',
  message: `It amounts to allowing any command${how}. Name the commands that are needed, or use --sandbox.`,
})

/** An allow rule for commands that grants nothing, or everything. */
export function commandFault(rule: Rule, project: Project): Fault | undefined {
  if (rule.decision !== 'allow' || rule.family !== 'command') return undefined
  if (rule.pattern === undefined) return anyCommand('')
  const pattern = new CommandPattern(rule.pattern)
  if (pattern.isCompound)
    return neverMatches('Each command of a line is judged alone, so this matches none. Write a rule for each.')
  const sample = sampleCommand(rule.pattern).replace(new RegExp(` ${ANYTHING}$`), ' x')
  const barred = judgedWith(rule, sample, project).find(({tier}) => tier === 'guarded' || tier === 'catastrophic')
  // In the workspace mode, a rule can allow curl and wget.
  if (barred && !(barred.tier === 'guarded' && /^(curl|wget)\b/.test(barred.text)))
    return neverMatches(`This command is in the ${barred.tier} tier, which no allow rule lifts. Remove the rule.`)
  const isAllowed = (line: string): boolean =>
    judgedWith(rule, line, project).every(({findings}) => findings.every(({decision}) => decision === 'allow'))
  const opening = ESCAPES.find((line) => pattern.matches(line) && isAllowed(line))
  return opening ? anyCommand(`, as in: ${opening}`) : undefined
}
