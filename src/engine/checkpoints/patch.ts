import {isUtf8} from 'node:buffer'
import {createTwoFilesPatch} from 'diff'
import {MAX_DIFF_BYTES} from './limits.js'
import {type Change, isLeaf, type Node} from './nodes.js'
import type {Objects} from './objects.js'

const DIFF_TIMEOUT_MS = 2000

function modeOf(node: Node): string | undefined {
  if (!isLeaf(node)) return undefined
  return node.kind === 'link' ? 'symlink' : node.mode.toString(8)
}

/** One file's change as a unified diff. */
export function patchOf({before, after}: Change, name: string, objects: Objects): string {
  const [was, is] = [before, after].map((node) => (isLeaf(node) ? objects.intact(node.hash) : Buffer.of()))
  if (!was || !is) return `File ${name} differs, and a stored copy of it is damaged\n`
  const [oldMode, newMode] = [modeOf(before), modeOf(after)]
  const mode = oldMode && newMode && oldMode !== newMode ? `Mode of ${name}: ${oldMode} -> ${newMode}\n` : ''
  if (was.equals(is)) return mode || `Empty file ${name} was ${oldMode ? 'deleted' : 'added'}\n`
  if ([was, is].some((bytes) => bytes.includes(0) || !isUtf8(bytes))) return `${mode}Binary file ${name} differs\n`
  const [from, to] = [oldMode ? `a/${name}` : '/dev/null', newMode ? `b/${name}` : '/dev/null']
  const options = {context: 3, timeout: DIFF_TIMEOUT_MS}
  const patch =
    Math.max(was.length, is.length) <= MAX_DIFF_BYTES &&
    createTwoFilesPatch(from, to, was.toString(), is.toString(), undefined, undefined, options)
  return mode + (patch ? patch.replace(/^=+\n/, '') : `File ${name} differs, and is too large to compare\n`)
}
