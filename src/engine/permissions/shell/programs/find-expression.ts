import path from 'node:path'
import {matchesPieces, matchesWildcard, piecesOf} from '../../../../core/wildcard.js'
import type {Traversal} from '../../access.js'
import {compileGlob} from '../../glob.js'
import {type Arg, isKnown} from '../words.js'

/** Undefined is "perhaps", for a test that we do not follow, such as `-mtime`. */
type Truth = boolean | undefined

const ACTIONS = /^-(delete|(exec|ok)(dir)?|print0?)$/
const WITHOUT_VALUE = /^-(empty|depth|xdev|mount|follow|readable|writable|executable|nouser|nogroup|ls|quit)$/
const TYPES = {file: 'f', folder: 'd', link: 'l'}

const not = (value: Truth): Truth => (value === undefined ? undefined : !value)
const both = (left: Truth, right: Truth): Truth => (left === false || right === false ? false : left && right)

function matches(pattern: Arg | undefined, text: string, anyCase: boolean): Truth {
  if (!pattern || !isKnown(pattern)) return undefined
  // A star of find's crosses folders, which a glob's does not. That makes no difference to a bare name.
  if (/[?[\\]/.test(pattern.text))
    return /^[\w.*?[\]-]{1,40}$/.test(pattern.text) && pattern.text.split('*').length < 4 && !text.includes('/')
      ? compileGlob(pattern.text, {dot: true, nocase: anyCase, nobrace: true}).test(text)
      : undefined
  return anyCase ? matchesWildcard(pattern.text, text) : matchesPieces(piecesOf(pattern.text), text)
}

/** Follows find's tests for an entry under `start`. An entry that they may pick counts as picked. */
export function pickerOf(start: string, tests: readonly Arg[]): Traversal['picks'] {
  const words = tests.map(({text}) => text)
  if (words.includes(',') || tests.some((arg) => !isKnown(arg) && !arg.word.text.startsWith('"'))) return undefined
  const limit = (option: string): number => Number(words.includes(option) ? words[words.lastIndexOf(option) + 1] : NaN)
  const [least, most] = [limit('-mindepth'), limit('-maxdepth')]
  const hasAction = words.some((word) => ACTIONS.test(word))
  const canPrune = !words.includes('-delete') && !words.includes('-depth')

  return (entry, kind) => {
    const shown = entry === '' ? start : `${start.replace(/\/$/, '')}/${entry}`
    let [at, acts, prunes] = [0, false, false]

    // `reached` says whether find gets this far, since `-a` and `-o` stop at the first test that decides.
    const primary = (reached: Truth): Truth => {
      const word = words[at++] ?? ''
      if (word === '!' || word === '-not') return not(primary(reached))
      if (word === '(') {
        const value = alternatives(reached)
        at++
        return value
      }
      if (word === '-prune') {
        prunes ||= reached === true && canPrune
        return true
      }
      if (ACTIONS.test(word)) {
        acts ||= reached !== false
        return word.startsWith('-print') || undefined
      }
      if (word === '-true' || word === '-false') return word === '-true'
      if (WITHOUT_VALUE.test(word)) return undefined
      const value = tests[at++]
      if (/^-i?name$/.test(word)) return matches(value, path.basename(shown), word === '-iname')
      if (/^-i?(path|wholename)$/.test(word)) return matches(value, shown, word.startsWith('-i'))
      if (word === '-type' && value && isKnown(value)) return value.text.split(',').includes(TYPES[kind])
      return /^-(max|min)depth$/.test(word) || undefined
    }
    const conjunction = (reached: Truth): Truth => {
      let value: Truth = true
      while (at < words.length && !/^(-or?|\))$/.test(words[at] ?? '')) {
        if (/^-a(nd)?$/.test(words[at] ?? '')) at++
        else value = both(value, primary(both(reached, value)))
      }
      return value
    }
    const alternatives = (reached: Truth): Truth => {
      let fails = not(conjunction(reached))
      while (/^-or?$/.test(words[at] ?? '')) {
        at++
        fails = both(fails, not(conjunction(both(reached, fails))))
      }
      return not(fails)
    }

    const level = entry === '' ? 0 : entry.split('/').length
    if (level < least) return {isPicked: false, enters: true}
    const value = alternatives(true)
    const isUnderstood = at === words.length
    return {isPicked: !isUnderstood || (hasAction ? acts : value !== false), enters: !prunes && !(level >= most)}
  }
}
