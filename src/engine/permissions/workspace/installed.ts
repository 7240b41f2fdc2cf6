import path from 'node:path'
import {ancestorsOf} from '../../../platform/paths.js'
import type {Policy} from '../policy.js'
import type {Launch} from '../shell/step.js'

/** A name with a version, a URL or a path is not matched, since it may be fetched whatever is installed. */
const PLAIN_NAME = /^(@[\w.-]+\/)?\w[\w.-]*$/

/** Whether `npx` or its like would find each package in place, and so download nothing. */
export function isInstalled({from, packages}: Launch, folder: string, {disk, env, home}: Policy): boolean {
  const binFolders = (env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute)
  const isNodePackage = (name: string): boolean =>
    ancestorsOf(folder).some((above) =>
      [`.bin/${name}`, `${name}/package.json`].some((file) => disk.kindOf(`${above}/node_modules/${file}`) === 'file'),
    ) ||
    // npm's global programs are links beside node itself.
    binFolders.some((bin) => disk.kindOf(`${bin}/node`) && disk.realPath(`${bin}/${name}`).includes('/node_modules/'))
  const uvTools = env.UV_TOOL_DIR ?? path.join(env.XDG_DATA_HOME ?? path.join(home, '.local/share'), 'uv/tools')
  const isUvTool = (name: string): boolean => disk.kindOf(path.join(uvTools, name)) === 'folder'
  return packages.every((name) => PLAIN_NAME.test(name) && (from === 'npm' ? isNodePackage : isUvTool)(name))
}
