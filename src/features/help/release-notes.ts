import path from 'node:path'
import {CcError, UsageError} from '../../core/errors.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {readUserFile} from '../../platform/files.js'

/** The notes of the running version, of a named one, or of `all`. */
export function releaseNotes({args, conversation}: SlashCall): SlashOutcome {
  const {places, version} = conversation.project.host
  const file = path.join(places.packageRoot, 'CHANGELOG.md')
  const changelog = readUserFile(file)
  if (changelog === undefined) throw new CcError(`${file} is missing. Install cc ${version} again.`)
  const releases = changelog.split(/^(?=## )/m).filter((section) => section.startsWith('## '))
  const wanted = args.toLowerCase().replace(/^v/, '') || version
  const chosen = releases.filter((release) => wanted === 'all' || release.match(/\d+\.\d+\.\d+[\w.-]*/)?.[0] === wanted)
  if (args !== '' && chosen.length === 0)
    throw new UsageError(`The changelog has no version "${args}". Type /release-notes all for every version.`)
  const notes = (chosen.length > 0 ? chosen : releases.slice(0, 1)).join('').trim()
  const upgrade = 'To upgrade, repeat the `npm install -g` that installed cc, then start it again.'
  return {text: `cc ${version}\n\n${notes}\n\nChangelog: ${file}\n${upgrade}`}
}
