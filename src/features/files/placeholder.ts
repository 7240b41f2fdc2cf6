import {CcError} from '../../core/errors.js'
import {clip, plural} from '../../core/text.js'

const MAX_PLACEHOLDER_CHARACTERS = 160
const ASIDE = /^(\/\/|#|\/\*|\{\/\*|<!--|--|;|%|\*|\.\.\.|…|[[(<])/
const THING = '(code|file|content|implementation|function|method|class|import|line|test|logic|module|document|config)'
const LEFT_OUT = [
  /\b(rest|remainder|remaining|everything else|other \w+|existing \w+)\b.*\b(unchanged|the same|as before|as is|omitted)\b/,
  new RegExp(`^\\W*(the |keep )?(rest|remainder) of (the |your )?(\\w+ )?${THING}\\w*( (goes )?here)?\\W*$`),
  /(\.\.\.|…).*\b(rest|existing|unchanged|remaining|omitted|same as before|previous \w+)\b/,
  /\b(rest of|existing|unchanged|remaining|omitted)\b.*(\.\.\.|…)\W*$/,
  /\b(omitted|truncated) for brevity\b|其余.*不变/,
]

const isPlaceholder = (line: string): boolean =>
  line.length <= MAX_PLACEHOLDER_CHARACTERS &&
  (ASIDE.test(line) || /^(the )?rest\b.{0,25}\bunchanged\W*$/i.test(line)) &&
  LEFT_OUT.some((pattern) => pattern.test(line.toLowerCase()))

/** Refuses new content in which a remark such as "rest unchanged" stands for lines that it drops. */
export function refusePlaceholder(name: string, before: string, after: string): void {
  const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim())
  const [old, lines] = [linesOf(before), linesOf(after)]
  const [had, has] = [new Set(old), new Set(lines)]
  const placeholder = lines.find((line) => !had.has(line) && isPlaceholder(line))
  const lost = old.filter((line) => line !== '' && !has.has(line)).length
  if (placeholder !== undefined && lost > 1)
    throw new CcError(
      `${name} was not written: "${clip(placeholder, 80)}" is a placeholder, and ${plural(lost, 'line')} would be lost. Send the whole file, or edit only the part that changes.`,
    )
}
