import path from 'node:path'
import {isInsideAnyCase} from '../../../platform/paths.js'
import {type Access, changes} from '../access.js'
import {nameSet} from '../name-set.js'
import type {Use} from './profile.js'
import type {Scope} from './scope.js'
import type {Risk} from './step.js'
import {type Arg, isKnown} from './words.js'

const STREAM = /^(-|\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+))$/
export const DISK_DEVICES: readonly RegExp[] = [
  /^\/dev\/sd/,
  /^\/dev\/hd/,
  /^\/dev\/vd/,
  /^\/dev\/xvd/,
  /^\/dev\/nvme/,
  /^\/dev\/mmcblk/,
  /^\/dev\/r?disk/,
  /^\/dev\/mapper\//,
  /^\/dev\/md\d/,
  /^\/dev\/dm-/,
  /^\/dev\/loop/,
  /^\/dev\/k?mem$/,
]
/** In lower case. `/lib64` counts as `/lib`. */
export const SYSTEM_FOLDERS = nameSet(
  `/ /bin /boot /dev /etc /home /lib /opt /root /sbin /sys /usr /usr/bin /usr/sbin /usr/lib /var /users /system
   /library /applications /volumes /private /private/etc /private/var`,
)
const LONGEST_PATH = 4096

const isDisk = (file: string): boolean => DISK_DEVICES.some((pattern) => pattern.test(file))
const isSystemFolder = (file: string): boolean => SYSTEM_FOLDERS.has(file.toLowerCase().replace(/\/lib\d+$/, '/lib'))
const isPipe = ({word}: Arg): boolean => /^[<>]\(.*\)$/s.test(word.text)

/** The shell expands `~` after the `=` of `of=~/x`, and many programs expand it themselves. */
function pathsOf({text, word}: Arg, kind: Use['kind'], scope: Scope): string[] {
  const isHome = /^~(\/|$)/.test(text) && (kind === 'mention' || word.text === '~' || word.text.includes('=~'))
  return scope.locate(isHome ? scope.environment.home + text.slice(1) : text)
}

/** Most arguments are not paths at all. One counts if it exists or is plainly written as a file. */
function looksLikePath(text: string, file: string, {environment}: Scope): boolean {
  return /^\.env\b|^[~.]*\/./.test(text) || environment.disk.kindOf(file) !== undefined
}

/** Where a copy lands: in the target under its own name when that is a folder, else as the target itself. */
function copyDestination(target: string, source: Arg, scope: Scope): Access[] {
  const {disk} = scope.environment
  const isFolder = disk.kindOf(target) === 'folder' || target.endsWith('/')
  const name = /(^|\/)\.\/?$/.test(source.text) ? '.' : path.basename(source.text)
  const file = isFolder ? `${target}/${name}` : target
  return scope.locate(source.text).map((from) => ({kind: 'write', path: file, traversal: {from: disk.realPath(from)}}))
}

export function accessesOf(uses: readonly Use[], scope: Scope): Access[] {
  const exists = ({text}: Arg): boolean => scope.locate(text).some(scope.environment.disk.kindOf)
  return uses.flatMap(({kind, arg, traversal, source, unlessAny}): Access[] => {
    const {text} = arg
    if (text === '' || text.length > LONGEST_PATH || STREAM.test(text) || isPipe(arg) || unlessAny?.some(exists))
      return []
    return pathsOf(arg, kind, scope).flatMap((file): Access[] => {
      if (source) return copyDestination(file, source, scope)
      // What find hands to an unknown program may all be read.
      if (kind === 'mention' && arg.traversal) return [{kind: 'read', path: file, traversal: arg.traversal}]
      return kind !== 'mention' || looksLikePath(text, file, scope)
        ? [{kind, path: file, traversal: arg.traversal ? {...arg.traversal, isWhole: Boolean(traversal)} : traversal}]
        : []
    })
  })
}

function destroysSystem({kind, arg, traversal}: Use, scope: Scope): boolean {
  const {home, disk} = scope.environment
  const whole = arg.traversal ?? traversal
  if (!changes({kind}) || !whole || whole.skips || whole.only) return false
  const everythingIn = /^(.*\/)?\.?\*+\/?$/s.exec(arg.glob ?? '')
  return pathsOf(everythingIn ? {...arg, text: everythingIn[1] ?? '.'} : arg, kind, scope)
    .flatMap((file) => [path.resolve(file), ...(/\/\.?$/.test(file) ? [disk.realPath(file)] : [])])
    .some((file) => isSystemFolder(file) || (kind === 'delete' && isInsideAnyCase(file, home)))
}

/** What the paths of a command add to its risk. */
export function riskOfPaths(uses: readonly Use[], scope: Scope): Risk | undefined {
  const paths = uses.filter(({kind, arg}) => kind !== 'mention' && !isPipe(arg) && !STREAM.test(arg.text))
  const changed = paths.filter(changes)
  if (changed.some((use) => destroysSystem(use, scope)))
    return {tier: 'catastrophic', why: 'would wreck the system or the home folder'}
  if (
    changed.some(({arg}) =>
      scope
        .locate(arg.text)
        .some((file) => isDisk(scope.environment.disk.realPath(file)) || isDisk(path.resolve(file))),
    )
  )
    return {tier: 'catastrophic', why: 'writes straight onto a disk'}
  if (paths.some(({arg}) => /^\/dev\/(tcp|udp)\//.test(arg.text))) return {tier: 'guarded', why: 'uses the network'}
  const isInUnknownFolder = ({arg}: Use): boolean => scope.folderUnknown && !path.isAbsolute(arg.text)
  if (changed.some((use) => use.arg.certainty === 'unknown' || isInUnknownFolder(use)))
    return {tier: 'high', kind: 'computed path', why: 'changes a path that is only known when it runs'}
  if (paths.some((use) => !isKnown(use.arg) || isInUnknownFolder(use)))
    return {tier: 'medium', why: 'reads a path that is only known when it runs'}
  return undefined
}
