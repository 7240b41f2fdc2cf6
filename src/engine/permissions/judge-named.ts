import {domainToASCII} from 'node:url'
import type {Effect} from '../../core/tool.js'
import {matchesWildcard} from '../../core/wildcard.js'
import {
  allow,
  ask,
  BYPASSED,
  deny,
  type Finding,
  grant,
  namedGrant,
  type Part,
  refusedByPlan,
  restriction,
} from './finding.js'
import type {JudgeContext} from './policy.js'
import type {Rule} from './rules/rule.js'
import type {RuleList} from './rules/rule-set.js'

type NamedEffect = Extract<Effect, {kind: 'fetch' | 'web_search' | 'mcp' | 'plugin' | 'agent' | 'skill'}>
type Find = (rules: RuleList) => Rule | undefined

const withoutRootDot = (host: string): string => host.replace(/\.+$/, '')

/** A `*` stands for any subdomains at the front of a host, and for part of one label elsewhere. */
function matchesHost(pattern: string, host: string): boolean {
  const labels = withoutRootDot(pattern)
    .split('.')
    .map((label) => (/^[ -~]*$/.test(label) ? label : domainToASCII(label)))
  const actual = host.split('.')
  const spare = actual.length - labels.length
  if (spare < 0 || (spare > 0 && labels[0] !== '*')) return false
  return labels.every((label, index) => matchesWildcard(label, actual[index + spare] ?? ''))
}

/** `domain:host`, with or without a port; also a URL, which is how people often write it. */
function partsOf(pattern: string): {scheme?: string; host: string; port?: string; rest: string} {
  const [, scheme, host = '', port, rest = ''] =
    /^(?:domain:\s*)?(?:(\w+):\/\/)?(\[[^\]]*\]|[^/:]*)(?::(\d+|\*))?(\/.*)?$/is.exec(pattern) ?? []
  return {scheme, host, port, rest}
}

/** To a server, `%61` is `a`. An escaped `%`, `*`, `/`, `?` or `\` means something else, and stays. */
const plainPath = (text: string): string =>
  text.replace(/(?:%(?!2[5af]|3f|5c)[\da-f]{2})+/gi, (escaped) =>
    Buffer.from(escaped.replaceAll('%', ''), 'hex').toString(),
  )

export function matchesUrl(pattern: string, url: URL): boolean {
  const {scheme, host, port, rest} = partsOf(pattern)
  if (!matchesHost(host, withoutRootDot(url.hostname))) return false
  if (port && !matchesWildcard(port, url.port || (url.protocol === 'https:' ? '443' : '80'))) return false
  if (scheme && `${scheme.toLowerCase()}:` !== url.protocol) return false
  return rest.length <= 1 || matchesWildcard(plainPath(rest), plainPath(url.pathname + url.search))
}

/** `name`, `name *` and `name:*` all stand for the skill or agent of that name. */
export function matchesName(pattern: string, name: string): boolean {
  const wanted = name.trim().replace(/^\//, '')
  return [pattern, pattern.replace(/[ :]\*$/, '')].some((text) => matchesWildcard(text.replace(/^\//, ''), wanted))
}

/** What leaves the machine asks, unless a rule or the bypass mode allows it. */
function judgeOutward(
  subject: string,
  find: Find,
  suggestion: string,
  context: JudgeContext,
  onlyReads = true,
): Finding[] {
  const restricted = restriction(context, subject, find)
  const findings = restricted ? [restricted] : []
  if (context.mode === 'plan')
    return [
      ...findings,
      onlyReads && context.isAttended
        ? ask(`${subject} needs approval in plan mode`)
        : refusedByPlan(`${subject} is neither`),
    ]
  const granted = grant(context, subject, (rules) => rules.forTool(context.tool) ?? find(rules))
  const byMode =
    context.mode === 'bypassPermissions' ? BYPASSED : ask(`${subject} needs approval or an allow rule`, suggestion)
  return [...findings, granted ?? byMode]
}

/** Neither a mode, a hook nor a wildcard opens a private address: a page could point any of those at one. */
function judgeFetch({url: typed, isPrivate}: Extract<Effect, {kind: 'fetch'}>, context: JudgeContext): Finding[] {
  const url = URL.canParse(typed) ? new URL(typed) : undefined
  if (!url || !/^https?:$/.test(url.protocol))
    return [deny('this is not a web address. Give a whole one, beginning with https://')]
  const host = withoutRootDot(url.hostname)
  const subject = `fetching from ${host}`
  const finder =
    (accepts: (pattern: string) => boolean): Find =>
    (rules) =>
      rules.forText('fetch', (pattern) => accepts(pattern) && matchesUrl(pattern, url))
  const suggestion = `WebFetch(domain:${isPrivate && url.port ? url.host : host})`
  const findings = judgeOutward(
    subject,
    finder(() => true),
    suggestion,
    context,
  )
  if (
    !isPrivate ||
    namedGrant(
      context,
      subject,
      finder((pattern) => !partsOf(pattern).host.includes('*')),
    )
  )
    return findings
  return [
    ...findings,
    {...deny(`${host} is a private address, which only an allow rule that names it opens`), suggestions: [suggestion]},
  ]
}

/** Effects that rules know by a name: a host, a search, an MCP tool, a sub-agent or a skill. */
export function judgeNamed(effect: NamedEffect, context: JudgeContext): Part {
  switch (effect.kind) {
    case 'fetch':
      return {text: effect.url, findings: judgeFetch(effect, context)}
    case 'web_search': {
      const find: Find = (rules) => rules.forText('search', (pattern) => matchesWildcard(pattern, effect.query))
      return {text: effect.query, findings: judgeOutward('searching the web', find, 'WebSearch', context)}
    }
    case 'mcp': {
      // The model's name for the tool may have been shortened, so the server's own names count too.
      const text = `mcp__${effect.server}__${effect.tool}`
      const find: Find = (rules) => rules.forTool(text) ?? rules.forTool(text.replace(/[^\w-]/g, '_'))
      return {text, findings: judgeOutward(`calling ${text}`, find, context.tool, context, false)}
    }
    case 'plugin': {
      const {tool, readOnly} = effect
      const asked: JudgeContext = readOnly && context.mode === 'plan' ? {...context, mode: 'default'} : context
      return {text: tool, findings: judgeOutward(`calling ${tool}`, (rules) => rules.forTool(tool), tool, asked)}
    }
    default: {
      const name = effect.kind === 'agent' ? effect.type : effect.name
      const subject = `the ${effect.kind === 'agent' ? 'sub-agent' : 'skill'} ${name}`
      const find: Find = (rules) => rules.forText(effect.kind, (pattern) => matchesName(pattern, name))
      return {
        text: name,
        findings: [restriction(context, subject, find) ?? allow(`each call that ${subject} leads to is judged itself`)],
      }
    }
  }
}
