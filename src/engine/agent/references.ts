// Finds the files that a prompt names, as people and terminals really write them.
import path from 'node:path'
import type {Project} from '../../config/project.js'
import {isSwitchOn} from '../../core/host.js'
import {statOf} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'

// macOS puts U+202F, which counts as a space, before the AM or PM in a screenshot's name, and does not escape it.
const REFERENCE =
  /(?<=^|[\s(（，。：、]|\p{Script=Han})@(?:"([^"\n]+)"(#\S+)?|((?:\\.|\u202f|[^\s，。：；、？！）])+))/gu
const WORD = /"([^"\n]+)"|'([^'\n]+)'|((?:\\.|\u202f|[^\s，。：；、？！（）()"'`])+)/g
const IMAGE_NAME = /^(.*\.(?:png|jpe?g|gif|webp))(?:[.,:;!?]*$|\p{Script=Han})/iu
const LINES = /^(.+?)(?:#L?|:)(\d+)(?:-L?(\d+))?$/i
const HAN_EDGE = /(?<=\P{Script=Han})(?=\p{Script=Han})|(?<=\p{Script=Han})(?=\P{Script=Han})/gu
/** Unlike a handle or a package's name. */
const SURELY_A_PATH = /^(?:\.{0,2}|~)\/|\.[a-z\d]{1,4}(?:[#:]\S*)?$/i
const MAX_PATH_LENGTH = 1024

export interface Reference {
  path: string
  isFolder: boolean
  lines?: [first: number, last: number]
}

/** A dragged path has its odd characters escaped; a typed one may have a plain space where the file has U+202F. */
const spellingsOf = (word: string): string[] => {
  const plain = word.replace(/\\(.)/g, '$1')
  return [...new Set([plain, word, plain.replace(/ (?=[AP]M\b)/, '\u202f')])]
}

function existing(word: string, {workspace, host}: Project): Reference | undefined {
  if (word === '' || word.length > MAX_PATH_LENGTH || word.includes('\0')) return undefined
  for (const typed of spellingsOf(word))
    try {
      const file = resolveTyped(typed, workspace.cwd, host.places.home)
      const stats = statOf(file)
      if (stats) return {path: file, isFolder: stats.isDirectory()}
    } catch {
      // Too long for a file name, or not ours to see: it is ordinary text.
    }
  return undefined
}

function withLines(word: string, project: Project): Reference | undefined {
  const [, name, first, last = first] = LINES.exec(word) ?? []
  const found = name === undefined ? undefined : existing(name, project)
  const lines = [Number(first), Number(last)].sort((a, b) => a - b) as [number, number]
  return found && !found.isFolder ? {...found, lines} : undefined
}

const edgesIn = (word: string): number[] =>
  [...word.slice(0, MAX_PATH_LENGTH).matchAll(HAN_EDGE)].map(({index}) => index)
const withoutPunctuation = (word: string): string => word.slice(0, MAX_PATH_LENGTH + 1).replace(/[.,:;!?)\]'"`]+$/, '')

/** A sentence's punctuation may follow the path, and Chinese follows it without a space. The longest name wins. */
function referenceIn(word: string, project: Project): Reference | undefined {
  const starts = [
    word,
    ...edgesIn(word)
      .map((end) => word.slice(0, end))
      .reverse(),
  ]
  for (const candidate of starts.flatMap((start) => [start, withoutPunctuation(start)])) {
    const found = existing(candidate, project) ?? withLines(candidate, project)
    if (found) return found
  }
  return undefined
}

function imageIn(name: string, project: Project): Reference | undefined {
  for (const start of [0, ...edgesIn(name)]) {
    const found = existing(name.slice(start), project)
    if (found) return found
  }
  return undefined
}

/** `missing`: words that were meant as paths, and name nothing. */
export function referencesIn(text: string, project: Project): {found: Reference[]; missing: string[]} {
  const wordsOf = (pattern: RegExp): string[] => [
    ...new Set([...text.matchAll(pattern)].map((match) => match.slice(1).join(''))),
  ]
  const result: {found: Reference[]; missing: string[]} = {found: [], missing: []}
  const note = (word: string, reference: Reference | undefined, isMeant: boolean): void => {
    if (reference) result.found.push(reference)
    else if (isMeant) result.missing.push(word)
  }
  for (const word of wordsOf(REFERENCE)) {
    const name = withoutPunctuation(word)
    const looksLikePath = [name, name.slice(0, edgesIn(name)[0])].some((each) => SURELY_A_PATH.test(each))
    note(`@${name}`, referenceIn(word, project), looksLikePath)
  }
  if (isSwitchOn(project.env.CC_AUTO_IMAGE, true))
    for (const name of wordsOf(WORD).flatMap((word) =>
      word.length > MAX_PATH_LENGTH ? [] : (IMAGE_NAME.exec(word)?.[1] ?? []),
    ))
      note(name, imageIn(name, project), path.isAbsolute(name) || name.startsWith('~/'))
  return result
}
