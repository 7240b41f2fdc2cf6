import type {Matcher} from './snip.js'

const FILLER = new Set(
  'about all and any are everything focus for from keep only preserve related stuff that the things this with 保留 相关 内容 关于 有关'.split(
    ' ',
  ),
)

/** Whether a text mentions a word of what the user asked to keep. Undefined when that has no such word. */
export function focusMatcher(focus: string | undefined): Matcher | undefined {
  if (!focus) return undefined
  const words = [...new Intl.Segmenter('en', {granularity: 'word'}).segment(focus.toLowerCase())]
    .filter(({isWordLike, segment}) => isWordLike && Buffer.byteLength(segment) > 2 && !FILLER.has(segment))
    .map(({segment}) => segment)
  const telling = words.some((word) => word.length > 1) ? words.filter((word) => word.length > 1) : words
  if (telling.length === 0) return undefined
  return (text) => {
    const lower = text.toLowerCase()
    return telling.some((word) => lower.includes(word))
  }
}
