const FENCE = /^[\s>]*(`{3,}|~{3,})(.*)$/
const CODE_SPAN = /(`+)[^`].*?\1(?!`)/g
const IMPORT = /(?<=^|[\s(（，。：、]|\p{Script=Han})@(?:"([^"]+)"|((?:\\ |[^\s，。：；、？！）])+))/gu
const MAX_PATH_LENGTH = 255

function proseLines(text: string): string[] {
  let open: string | undefined
  return text.split('\n').filter((line) => {
    const [, fence, rest = ''] = FENCE.exec(line) ?? []
    if (open === undefined) {
      if (!rest.includes('`')) open = fence
      return open === undefined
    }
    if (fence?.startsWith(open) && rest.trim() === '') open = undefined
    return false
  })
}

/** The paths that a Markdown text names with `@`, outside code and without a sentence's closing punctuation. */
export function importsIn(text: string): string[] {
  return proseLines(text)
    .filter((line) => line.includes('@'))
    .flatMap((line) => [...line.replace(CODE_SPAN, ' ').matchAll(IMPORT)])
    .filter(([written]) => written.length <= MAX_PATH_LENGTH)
    .map(([, quoted, bare = '']) => quoted ?? bare.replaceAll('\\ ', ' ').replace(/(#[\w-]*)?[.,:;!?)\]*]*$/, ''))
    .filter(Boolean)
}
