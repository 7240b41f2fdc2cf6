import {UsageError} from './errors.js'

const MAX_TAGS = 32
const MAX_TAG_LENGTH = 256

/** Whose a request was, for adding up the logs of many machines. */
export interface Labels {
  user?: string
  /** The remote's host and path, which are the same in every clone; without a remote, the folder's name. */
  repo?: string
  branch?: string
  tags?: Record<string, string>
}

/** Reads `--tag KEY=VALUE` flags. Keys are kept in lower case, so that `Team` and `team` add up together. */
export function parseTags(typed: readonly string[] | undefined): Labels['tags'] {
  if (!typed?.length) return undefined
  const tags = new Map<string, string>()
  // A comma stays in a value, unless another tag follows it.
  for (const text of typed.flatMap((each) => each.split(/,(?=\s*[\p{L}\p{N}_./-]+\s*=)/u))) {
    const [, written, value] = /^\s*([\p{L}\p{N}][\p{L}\p{N}_./-]*)\s*=\s*(\P{Cc}*?)\s*$/u.exec(text) ?? []
    if (text.length > MAX_TAG_LENGTH) throw new UsageError(`A --tag has at most ${MAX_TAG_LENGTH} characters.`)
    if (!written || !value)
      throw new UsageError(`--tag takes a key and a value, as in --tag team=payments, not ${JSON.stringify(text)}.`)
    const key = written.toLowerCase()
    if ((tags.get(key) ?? value) !== value) throw new UsageError(`--tag gives ${key} two values. Keep one of them.`)
    tags.set(key, value)
  }
  if (tags.size > MAX_TAGS) throw new UsageError(`--tag may be given ${MAX_TAGS} times at most.`)
  return Object.fromEntries(tags)
}
