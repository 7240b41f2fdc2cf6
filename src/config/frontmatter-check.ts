import {UsageError} from '../core/errors.js'
import {isSlipOf} from '../core/slip.js'
import {oneLine} from '../core/text.js'
import {booleanField, type Fields, fieldKey, numberField, stringField, toolListField} from './frontmatter.js'

/** Says what is wrong with a field's value, if anything. */
type Check = (fields: Fields, key: string) => string | undefined

const TOOL_ENTRY = /^[\w.*:/-]+(\(.*\))?$/s

const toolList: Check = (fields, key) => {
  const odd = toolListField(fields, key)?.find((entry) => !TOOL_ENTRY.test(entry) || /:$|^-/.test(entry))
  return odd && `holds "${oneLine(odd, 40)}", which is not a tool. Write a list such as [Write, Edit]`
}
const yesOrNo: Check = (fields, key) =>
  stringField(fields, key) && booleanField(fields, key) === undefined ? 'must be true or false' : undefined
const count: Check = (fields, key) =>
  stringField(fields, key) && (numberField(fields, key) ?? 0) <= 0 ? 'must be a number above 0' : undefined

const FOR_PROMPTS = {'disable-model-invocation': yesOrNo, 'user-invocable': yesOrNo, 'disallowed-tools': toolList}
/** The fields that restrict, by the kind of definition. A mode is checked where it is read. */
const RESTRICTING: Record<string, Record<string, Check | undefined>> = {
  agents: {tools: toolList, disallowedTools: toolList, permissionMode: undefined, maxTurns: count},
  skills: FOR_PROMPTS,
  commands: FOR_PROMPTS,
}

/** What people write when they mean to restrict, from other agents' formats or from memory. */
const LOOKS_RESTRICTING =
  /^((dis|un|not)allow(ed)?|den(y|ied)|block(ed)?|exclude[ds]?|forbid(den)?|disabled?)tools?$|^(deny|disallow(ed)?|readonly|permissions?)$/

const startsLine = (key: string): RegExp => new RegExp(`^[ \\t]*${[...fieldKey(key)].join('[-_ ]?')}[ \\t]*[:=]`, 'im')

/** A field above or between fences that are mistyped would be taken for the text of the prompt. */
function isOutsideFences(key: string, body: string): boolean {
  const [head = ''] = body.slice(0, 4000).split(/^```/m)
  const before = head.slice(0, Math.max(0, head.search(startsLine(key))))
  const followsFields = /(^|\n)([-–—+=]{2,}|—)[^\n]*\n([\w -]+[:=].*\n)*$|^([\w-]+:.*\n)+$/.test(before)
  return startsLine(key).test(head) && (followsFields || (before === '' && key !== 'tools'))
}

/**
 * Throws if a field that restricts is misspelt, misplaced, repeated or of the wrong type, since the definition would
 * otherwise run without it. Returns the fields that look like restrictions and have no effect on this kind.
 */
export function checkRestrictions(kind: string, fields: Fields, body: string): string[] {
  const checks = RESTRICTING[kind]
  if (!checks) return []
  for (const [key, check] of Object.entries(checks)) {
    const ownKey = fieldKey(key)
    const own = fields.get(ownKey)
    if (own?.repeated) throw new UsageError(`"${key}" is set twice, so the first would be lost. Merge the two.`)
    const fault = check?.(fields, key)
    if (fault) throw new UsageError(`"${key}" ${fault}.`)
    for (const [other, {name, written, value}] of fields) {
      if (other !== ownKey && isSlipOf(other, ownKey)) throw new UsageError(`"${name}" is not a field. Write "${key}".`)
      // An indented line goes on with the text above it.
      const isRunOn = value === undefined || (typeof value === 'string' && !/^\s*[|>"']/.test(written))
      if (!own && isRunOn && written.trimEnd().includes('\n') && startsLine(key).test(written.replace(/^.*/, '')))
        throw new UsageError(`"${key}" is read as part of "${name}". Start its line with "${key}:", unindented.`)
    }
    if (fields.size === 0 && isOutsideFences(key, body))
      throw new UsageError(`"${key}" is outside the frontmatter. Begin the file with ---, the fields, and --- again.`)
  }
  const known = Object.keys(checks).map(fieldKey)
  const elsewhere = kind === 'agents' ? ['allowedtools'] : ['permissionmode', 'maxturns']
  return [...fields]
    .filter(([key]) => !known.includes(key) && (LOOKS_RESTRICTING.test(key) || elsewhere.includes(key)))
    .map(([, {name}]) => name)
}
