// Where a marketplace or a plugin comes from.
import path from 'node:path'
import {isJsonObject, nonEmptyText} from '../../core/json.js'
import {resolveLinks, statOf} from '../../platform/files.js'
import {isInside, resolveTyped} from '../../platform/paths.js'

export type Source =
  | {source: 'directory'; path: string}
  /** `path` is a place in the repository. */
  | {source: 'git'; url: string; ref?: string; sha?: string; path?: string}
  /** A marketplace.json on a web server. */
  | {source: 'url'; url: string}
  | {source: 'npm'; package: string; version?: string; registry?: string}

const GITHUB_NAME = /^(?:github:)?(\w[\w-]*\/[\w.-]+?)(?:\.git)?(?:@([^#]+))?$/
const GIT_URL = /^(?:(?:git\+)?(?:https?|ssh|git|file):\/\/|[\w.-]+@[\w.-]+:)/
const SSH_PORT = '22'
export const TARBALL = /\.(tgz|tar|tar\.gz)$/i
/** Typed so, it is a path even if nothing is there. */
export const LOCAL_PATH = /^([./~]|file:)/

/** A URL or GitHub's OWNER/REPO, with an optional `#REF`. */
export function remoteSource(typed: string): Source | undefined {
  const [address = '', ref] = typed.split('#')
  const [, repo, tag] = GITHUB_NAME.exec(address) ?? []
  if (repo) return {source: 'git', url: `https://github.com/${repo}.git`, ref: ref ?? tag}
  if (/^https?:.*\.json(\?.*)?$/i.test(address)) return {source: 'url', url: address}
  if (!GIT_URL.test(address) || TARBALL.test(address) || /^[\w.-]+@(npm|file):/.test(address)) return undefined
  return {source: 'git', url: address.replace(/^git\+/, ''), ref}
}

/** What is there on disk comes before GitHub's OWNER/REPO. */
export function typedSource(typed: string, cwd: string, home: string): Source | undefined {
  const [address = ''] = typed.split('#')
  if (/^file:\/\/.*\.git\/?$/.test(address) || (typed.startsWith('file://') && address !== typed))
    return remoteSource(typed)
  const file = resolveTyped(typed.replace(/^file:(\/\/)?/, ''), cwd, home)
  return LOCAL_PATH.test(typed) || statOf(file) ? {source: 'directory', path: file} : remoteSource(typed)
}

/** A source as Claude Code's files write it. `url` means a repository for a plugin, and a file for a marketplace. */
export function writtenSource(written: unknown, of: 'plugin' | 'marketplace', folder: string): Source | undefined {
  if (typeof written === 'string')
    return /^[./]/.test(written) ? {source: 'directory', path: path.resolve(folder, written)} : remoteSource(written)
  if (!isJsonObject(written)) return undefined
  const [kind, url, place] = [written.source, nonEmptyText(written.url ?? written.repo), nonEmptyText(written.path)]
  if (kind === 'directory' || kind === 'file')
    return place ? {source: 'directory', path: path.resolve(folder, place)} : undefined
  if (kind === 'npm' && nonEmptyText(written.package))
    return {
      source: kind,
      package: String(written.package),
      version: nonEmptyText(written.version),
      registry: nonEmptyText(written.registry),
    }
  if (!url || !['github', 'git', 'git-subdir', 'url'].includes(String(kind))) return undefined
  if (kind === 'url' && of === 'marketplace' && !url.endsWith('.git')) return {source: 'url', url}
  const remote = remoteSource(url)
  const pinned = {ref: nonEmptyText(written.ref), sha: nonEmptyText(written.sha), path: place}
  return remote?.source === 'git' ? {...remote, ...pinned, ref: pinned.ref ?? remote.ref} : undefined
}

/** Without any password or token in its URL. */
export function describeSource(source: Source): string {
  if (source.source === 'directory') return source.path
  if (source.source === 'npm') return `the npm package ${source.package}`
  const url = source.url.replace(/(?<=^https?:\/\/)[^/]*@/, '').replace(/\?.*/, '')
  return source.source === 'git' && source.ref ? `${url}#${source.ref}` : url
}

/** Host and path, the same for every way to write one repository. */
function addressOf(source: Source): string {
  if (source.source === 'directory') return source.path.replace(/\/\.claude-plugin\/marketplace\.json$/, '')
  if (source.source === 'npm') return `npm:${source.package}`
  const full = source.url.includes('://') ? source.url : `ssh://${source.url.replace(':', '/')}`
  if (!URL.canParse(full)) return full
  const {hostname, port, pathname} = new URL(full)
  const host = hostname.toLowerCase().replace(/^www\.(?=github\.com)|\.$/g, '')
  const address = host + (port && port !== SSH_PORT ? `:${port}` : '') + pathname.replace(/(\.git)?\/*$/, '')
  return address.startsWith('github.com/') ? address.toLowerCase() : address
}

function patternOf(written: unknown, flags?: string): RegExp | undefined {
  try {
    return typeof written === 'string' ? new RegExp(written, flags) : undefined
  } catch {
    return undefined
  }
}

/** Which sources an entry of a policy's list covers; undefined if it cannot be read. A `ref` or `path` narrows it. */
export function matcherOf(entry: unknown): ((source: Source) => boolean) | undefined {
  const isLocal = (source: Source): boolean => addressOf(source).startsWith('/')
  if (isJsonObject(entry) && entry.source === 'hostPattern') {
    const pattern = patternOf(entry.hostPattern, 'i')
    return pattern && ((source) => !isLocal(source) && pattern.test(addressOf(source).replace(/[:/].*/, '')))
  }
  if (isJsonObject(entry) && entry.source === 'pathPattern') {
    const pattern = patternOf(entry.pathPattern)
    const pathsOf = (source: Source): string[] => [addressOf(source), resolveLinks(addressOf(source))]
    return pattern && ((source) => isLocal(source) && pathsOf(source).some((each) => pattern.test(each)))
  }
  const owner = /^([\w-]+)\/\*$/.exec(String(isJsonObject(entry) ? entry.repo : entry))?.[1]
  if (owner) return (source) => addressOf(source).startsWith(`github.com/${owner.toLowerCase()}/`)
  // A policy is shared with Claude Code, which has these too. Nothing here comes from them.
  if (isJsonObject(entry) && ['settings', 'skills-dir'].includes(String(entry.source))) return () => false
  const listed = writtenSource(entry, 'marketplace', '/')
  if (!listed) return undefined
  const address = addressOf(listed)
  if (listed.source === 'directory')
    return (source) => isLocal(source) && isInside(resolveLinks(address), resolveLinks(addressOf(source)))
  return (source) =>
    addressOf(source) === address &&
    (listed.source !== 'git' ||
      (['ref', 'path'] as const).every(
        (key) => !listed[key] || (source.source === 'git' && source[key] === listed[key]),
      ))
}
