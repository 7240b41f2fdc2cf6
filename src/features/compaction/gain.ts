import {formatCount} from '../../core/text.js'

export function describeGain(before: number, after: number): string {
  const percent = Math.round((1 - after / before) * 100)
  return `${formatCount(before)} → ${formatCount(after)} tokens (${percent}% less)`
}
