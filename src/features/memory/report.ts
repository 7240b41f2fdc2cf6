import type {Project} from '../../config/project.js'
import {formatTable} from '../../core/table.js'
import {plural} from '../../core/text.js'
import {displayPath} from '../../platform/paths.js'
import {type MemoryChain, memoryOffBy} from './chain.js'

/** The memory files for a person to read, with imports under the file that names them. */
export function describeChain({files, problems}: MemoryChain, project: Project): string {
  const offBy = memoryOffBy(project)
  if (offBy) return `Memory is off (${offBy}).`
  const rows = files.map(({file, scope, depth, text, paths}) => [
    depth === 0 ? scope : '',
    `${'  '.repeat(depth)}${depth > 0 ? '@' : ''}${displayPath(file, project.workspace.cwd)}`,
    paths ? `read on demand for ${paths.join(', ')}` : plural(text.length, 'character'),
  ])
  const table = rows.length > 0 ? formatTable(rows) : 'There are no memory files. "cc init" writes a cc.md.'
  return [table, ...problems].join('\n')
}
