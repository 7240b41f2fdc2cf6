/** An apostrophe inside a word, as in "don't", neither opens nor closes a quotation. */
const QUOTATION = /(?<!\\)"(?:[^"\\]|\\.)*"|(?<![\p{L}\d])'[^']*'(?![\p{L}\d])/gsu
const WORD = new RegExp(`(?:${QUOTATION.source}|\\S)+`, 'gsu')

/** Digits that go on as `,000`, `.50` or `k` are an amount of money. */
const PLACEHOLDER =
  /(\\?)\$(?:ARGUMENTS\[(\d+)\]|(\d+)(?!\d|[.,]\d|[kKMB]\b)|\{(\w+)\}|(ARGUMENTS(?![A-Z])|[A-Za-z_]\w*))/g

/** Splits at spaces outside quotes. An unmatched quote is an ordinary character. */
export function splitArguments(text: string): string[] {
  const inner = (quoted: string): string =>
    quoted.startsWith('"') ? quoted.slice(1, -1).replaceAll('\\"', '"') : quoted.slice(1, -1)
  return (text.match(WORD) ?? []).map((word) => word.replace(QUOTATION, inner))
}

/** The text after its first `count` arguments, as it was typed. */
export function afterArguments(text: string, count: number): string {
  return text.slice([...text.matchAll(WORD)][count]?.index ?? text.length)
}

export interface PlaceholderValues {
  /** The arguments, as typed. */
  args: string
  /** From the `arguments` field: `$name` stands for the argument in that name's place. */
  names?: readonly string[]
  /** For `${CLAUDE_PROJECT_DIR}` and its like. */
  variables?: Readonly<Record<string, string>>
}

export interface Insertion {
  text: string
  /** The same as separate words: several for `$ARGUMENTS`, else one. */
  words: string[]
  /** Where the placeholder starts in the part that is being filled. */
  offset: number
}

/** Fills the parts of one body. Each is read once, so nothing that is inserted is expanded again. */
export class Placeholders {
  private readonly words: string[]
  private readonly firstIndex: number
  private readonly unused: Set<number>

  constructor(
    body: string,
    private readonly values: PlaceholderValues,
  ) {
    this.words = splitArguments(values.args)
    this.unused = new Set(this.words.keys())
    this.firstIndex = [...body.matchAll(PLACEHOLDER)].some((match) => !match[1] && match[3] === '0') ? 0 : 1
  }

  fill(part: string, insert: (insertion: Insertion) => string = ({text}) => text): string {
    type Group = string | undefined
    return part.replace(
      PLACEHOLDER,
      (written, backslash: string, index: Group, position: Group, braced: Group, bare: Group, offset: number) => {
        const name = braced ?? bare ?? ''
        const {args, names = [], variables = {}} = this.values
        const isVariable = Object.hasOwn(variables, name)
        if (name && name !== 'ARGUMENTS' && !isVariable && !names.includes(name)) return written
        if (backslash) return written.slice(1)
        if (name === 'ARGUMENTS') {
          this.unused.clear()
          return insert({text: args, words: this.words, offset})
        }
        const place = name ? names.indexOf(name) : Number(index ?? Number(position) - this.firstIndex)
        const text = isVariable ? variables[name] : this.words[place]
        this.unused.delete(place)
        return text === undefined ? written : insert({text, words: [text], offset})
      },
    )
  }

  /** What to append once every part is filled, so that no argument is lost. */
  remainder(): string {
    return this.unused.size > 0 ? `\n\nARGUMENTS: ${this.values.args}` : ''
  }
}

export function fillPlaceholders(body: string, values: PlaceholderValues): string {
  const placeholders = new Placeholders(body, values)
  return placeholders.fill(body) + placeholders.remainder()
}
