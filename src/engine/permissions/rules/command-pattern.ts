import {matchesPieces, piecesOf} from '../../../core/wildcard.js'

const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/gs
const SAME_FLAG: Readonly<Record<string, string>> = {'--force': '-f', '--recursive': '-r', '-R': '-r'}

const isFlag = (word: string): boolean => /^--?[^-]/.test(word)

function flagsOf(words: readonly string[]): string[] {
  return words
    .filter(isFlag)
    .flatMap((word) =>
      /^-[a-z]+$/i.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : word.split('=', 1),
    )
    .map((flag) => SAME_FLAG[flag] ?? flag)
}

/** The pattern of a `Bash(...)` rule. */
export class CommandPattern {
  /** The text before its first star. */
  readonly head: string
  /** A word that stands in every command that it matches: its last, since that is the rarest. */
  readonly keyword: string | undefined
  /** Whether it holds a shell operator, so that it describes more than one command. */
  readonly isCompound: boolean
  /** The words of a pattern that is a plain prefix, such as `git push:*`. */
  readonly prefix: readonly string[] | undefined
  private readonly pieces: string[]
  /** `ls *` also matches `ls` alone. */
  private readonly alone: string[] | undefined

  constructor(pattern: string) {
    const spaced = pattern.replace(/("(?:[^"\\]|\\.)*"|'[^']*')|\s+/gs, (_space, quoted?: string) => quoted ?? ' ')
    const text = spaced.replace(/ ?:\*?$/, ' *')
    this.pieces = piecesOf(text)
    this.alone = text.endsWith(' *') ? piecesOf(text.slice(0, -2)) : undefined
    this.head = this.pieces[0] ?? ''
    this.isCompound = /(?<!\\)[|&;<>]/.test(text.replace(QUOTED, ''))
    const wholeWords = this.head.split(' ').slice(0, this.pieces.length > 1 ? -1 : undefined)
    this.keyword = this.isCompound ? undefined : wholeWords.findLast((word) => !word.startsWith('-'))
    this.prefix = this.alone?.length === 1 ? this.head.trimEnd().split(' ') : undefined
  }

  matches(command: string): boolean {
    return matchesPieces(this.pieces, command) || (this.alone !== undefined && matchesPieces(this.alone, command))
  }

  /** Whether the words mean what the prefix says, with their options in any order and place. */
  matchesLoosely(words: readonly string[]): boolean {
    if (!this.prefix || this.prefix[0] !== words[0]) return false
    const wanted = this.prefix.filter((word) => !isFlag(word))
    let found = 0
    for (const [index, word] of words.entries()) {
      if (found === wanted.length) break
      const mayBeValue = isFlag(words[index - 1] ?? '') && !words[index - 1]?.includes('=')
      if (word === wanted[found]) found++
      else if (!word.startsWith('-') && !mayBeValue) return false
    }
    if (found < wanted.length) return false
    const present = flagsOf(words)
    return flagsOf(this.prefix).every((flag) => present.includes(flag))
  }

  /** Whether a command of which only the beginning is known could turn out to match. */
  mayMatch(beginning: string): boolean {
    return this.head.startsWith(beginning) || (this.pieces.length > 1 && beginning.startsWith(this.head))
  }
}
