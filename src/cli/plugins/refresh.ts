import {createRequire, register} from 'node:module'
import path from 'node:path'
import {pathToFileURL} from 'node:url'
import {resolveLinks} from '../../platform/files.js'

/** Node never imports one URL twice, so a plugin's own modules get a new one. */
const resolver = (roots: string[], stamp: number): string => `
export async function resolve(specifier, context, next) {
  const found = await next(specifier, context)
  const root = ${JSON.stringify(roots)}.find((each) => found.url.startsWith(each))
  if (!root || found.url.includes('node_modules/', root.length)) return found
  return {...found, url: found.url.split('?')[0] + '?reloaded=${stamp}'}
}`

/** Makes the next run of these plugins read their code again. Their dependencies stay loaded. */
export function forgetCode(roots: string[]): void {
  if (roots.length === 0) return
  const folders = roots.map((root) => resolveLinks(root) + path.sep)
  const {cache} = createRequire(process.execPath)
  for (const file of Object.keys(cache))
    if (folders.some((folder) => file.startsWith(folder) && !file.includes('node_modules', folder.length)))
      delete cache[file]
  const urls = folders.map((folder) => pathToFileURL(folder).href)
  register(`data:text/javascript,${encodeURIComponent(resolver(urls, Date.now()))}`)
}
