import {CcError} from '../../../core/errors.js'
import {clip} from '../../../core/text.js'
import {codecOf} from '../codec.js'
import {reindent} from '../indentation.js'
import {Miss} from '../miss.js'
import {bareLine, differsInSpacing, plainSpelling} from '../spelling.js'
import {type Hunk, sideOf} from './parse.js'

/** From strict to forgiving. The first that finds a hunk at all decides. */
const SPELLINGS = [(line: string) => line, (line: string) => plainSpelling(`${line}\n`), bareLine]

/** A file's lines, without their ends. */
class Lines {
  private readonly spelled: string[][] = []

  constructor(readonly all: string[]) {}

  /** The indexes, from `from` on, at which `wanted` stands. */
  placesOf(wanted: string[], from: number): number[] {
    for (const [way, spell] of SPELLINGS.entries()) {
      this.spelled[way] ??= this.all.map(spell)
      const [lines, keys] = [this.spelled[way], wanted.map(spell)]
      const places: number[] = []
      const fits = (at: number): boolean =>
        keys.every((key, index) => lines[at + index] === key) &&
        wanted.every((line, index) => !differsInSpacing(this.all[at + index] ?? '', line))
      for (let at = from; at + keys.length <= lines.length; at++) if (fits(at)) places.push(at)
      if (places.length > 0) return places
    }
    return []
  }

  /** An anchor may give only the start of its line, as `def f` does. */
  anchorAt(anchor: string, from: number): number | undefined {
    const start = bareLine(anchor)
    const [whole] = this.placesOf([anchor], from)
    const part = whole ?? this.all.findIndex((line, at) => at >= from && bareLine(line).startsWith(start))
    return part < 0 ? undefined : part
  }
}

/** Where a hunk starts. `twins` counts it and the later hunks that look for the same lines. */
function placeOf(hunk: Hunk, lines: Lines, cursor: number, twins: number): number | undefined {
  const old = sideOf(hunk, 'old')
  let anchored: number | undefined
  for (const anchor of hunk.anchors) {
    const at = lines.anchorAt(anchor, anchored === undefined ? cursor : anchored + 1)
    if (at === undefined && old.length === 0) return undefined
    anchored = at ?? anchored
  }
  if (old.length === 0) return anchored === undefined || hunk.atEnd ? lines.all.length : anchored + 1
  const [last] = hunk.atEnd ? lines.placesOf(old, Math.max(0, lines.all.length - old.length)) : []
  if (last !== undefined) return last
  const below = lines.placesOf(old, anchored ?? cursor)
  if (anchored !== undefined) return below[0]
  const places = below.length > 0 ? below : lines.placesOf(old, 0)
  if (places.length <= twins) return places[0]
  const numbers = places.slice(0, 5).map((at) => at + 1)
  throw new CcError(
    `A hunk fits in ${places.length} places (lines ${numbers.join(', ')}). Add context, or "@@ " and a line above it, such as its function's first.`,
  )
}

/** The bytes of a file after the hunks. Context lines, and all outside the hunks, keep their own bytes. */
export function applyHunks(bytes: Buffer, typed: readonly Hunk[]): Buffer {
  const {units, unitsOf, bytesOf} = codecOf(bytes)
  const whole = units.match(/[^\n]*\n|[^\n]+/g) ?? []
  const lines = new Lines(whole.map((line) => line.replace(/\r?\n$/, '')))
  const endNear = (at: number): string =>
    [whole[at], whole[at - 1], whole[at - 2]].find((line) => line?.endsWith('\n'))?.endsWith('\r\n') ? '\r\n' : '\n'
  const sought = typed.map((hunk) => sideOf(hunk, 'old').join('\n'))
  const removed = new Set<number>()
  const inserted = new Map<number, string[]>()
  let cursor = 0
  for (const [index, written] of typed.entries()) {
    const inUnits = written.lines.map(({mark, text}) => ({mark, text: unitsOf(text)}))
    const hunk = {...written, anchors: written.anchors.map(unitsOf), lines: inUnits}
    const twins = sought.slice(index).filter((other) => other === sought[index]).length
    const start = placeOf(hunk, lines, cursor, twins)
    const old = sideOf(hunk, 'old')
    const added = inUnits.filter(({mark}) => mark === '+').map(({text}) => text)
    const moved = start === undefined ? undefined : reindent(lines.all.slice(start, start + old.length), old, added)
    if (start === undefined || !moved) {
      const wanted = sought[index] || written.anchors.join('\n')
      const message = `The lines of hunk ${index + 1} were not found:\n${clip(wanted, 400)}`
      throw new Miss(message, wanted, sideOf(written, 'new').join('\n'))
    }
    cursor = start
    let next = 0
    for (const {mark} of inUnits) {
      if (mark === '-' && removed.has(cursor))
        throw new CcError(`Hunk ${index + 1} changes line ${cursor + 1}, as an earlier one does. Join the two.`)
      if (mark === '-') removed.add(cursor)
      if (mark !== '+') cursor++
      else if (!inserted.get(cursor)?.push(moved[next] ?? '')) inserted.set(cursor, [moved[next] ?? ''])
      if (mark === '+') next++
    }
  }
  const result: string[] = []
  let lastEnd = ''
  for (let at = 0; at <= whole.length; at++) {
    for (const line of inserted.get(at) ?? []) {
      lastEnd = endNear(Math.max(0, at - 1))
      result.push(line + lastEnd)
    }
    const line = lines.all[at]
    if (line === undefined || removed.has(at)) continue
    lastEnd = whole[at]?.slice(line.length) || endNear(at)
    result.push(line + lastEnd)
  }
  const text = result.join('')
  return bytesOf(units === '' || units.endsWith('\n') ? text : text.slice(0, text.length - lastEnd.length))
}
