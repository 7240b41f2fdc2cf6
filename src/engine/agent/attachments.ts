import type {Project} from '../../config/project.js'
import {UsageError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {shortId} from '../../core/ids.js'
import type {JsonObject} from '../../core/json.js'
import {type Content, reminderBlock, type ToolCall} from '../../core/messages.js'
import type {PromptInput} from '../../core/prompt-input.js'
import {oneLine} from '../../core/text.js'
import {displayPath} from '../../platform/paths.js'
import type {Pipeline} from './pipeline.js'
import {type Reference, referencesIn} from './references.js'

const MAX_ATTACHMENTS = 50

/** A call that `cc` makes on the user's behalf. */
export function ownCall(name: string, input: JsonObject): ToolCall {
  return {type: 'tool_call', id: `cc_${shortId()}`, name, input}
}

const readCall = (file: string, {catalog}: Project): ToolCall =>
  ownCall(catalog.tools.providing('file-reader'), {file_path: file})

function callFor({path, isFolder, lines}: Reference, project: Project): ToolCall {
  if (isFolder) return ownCall(project.catalog.tools.providing('folder-lister'), {path})
  const call = readCall(path, project)
  return lines ? {...call, input: {...call.input, offset: lines[0], limit: lines[1] - lines[0] + 1}} : call
}

const labelOf = ({path, lines}: Reference): string => (lines ? `${path} (lines ${lines.join('-')})` : path)

/** The files that a prompt names with `@path` or as an image, or that were dragged in, each read through the gate. */
export async function readReferences(
  {references = '', dragged = []}: Pick<PromptInput, 'references' | 'dragged'>,
  project: Project,
  pipelineFor: (isDragged: boolean) => Pipeline,
  channel: Channel,
): Promise<Content[]> {
  if (references === '' && dragged.length === 0) return []
  const {found, missing} = referencesIn(references, project)
  const all = [...found, ...dragged.map((path) => ({path, isFolder: false}))]
  const named = new Map<string, Reference>(all.map((reference) => [labelOf(reference), reference]))
  if (named.size > MAX_ATTACHMENTS)
    throw new UsageError(
      `The prompt names ${named.size} files, over the limit of ${MAX_ATTACHMENTS}. Name their folder instead.`,
    )
  const quiet: Channel = {
    ...channel,
    emit(event) {
      if (event.type === 'tool_end' && event.output.isError) channel.emit({...event, type: 'tool_start'})
      else if (event.type === 'tool_start' || event.type === 'tool_end') return
      channel.emit(event)
    },
  }
  const content: Content[] = []
  for (const word of missing.slice(0, MAX_ATTACHMENTS))
    channel.emit({type: 'warning', text: `${oneLine(word, 200)} was not attached: there is no such file.`})
  for (const [path, reference] of named) {
    const {output, halt} = await pipelineFor(dragged.includes(reference.path)).run(callFor(reference, project), quiet)
    if (halt) throw halt
    const shown = displayPath(path, project.workspace.cwd)
    channel.emit(
      output.isError
        ? {type: 'warning', text: `${shown} was not attached.`}
        : {type: 'notice', text: `Attached ${shown}`},
    )
    const heading = output.isError ? `The prompt names ${path}, which was not attached.` : `The prompt names ${path}:`
    content.push(reminderBlock('attachment', `${heading}\n${output.text}`), ...(output.images ?? []))
  }
  return content
}

/** The images given with --image. The user chose each one, so no rule is asked. */
export async function readImages(
  files: readonly string[],
  project: Project,
  pipeline: Pipeline,
  channel: Channel,
): Promise<Content[]> {
  const content: Content[] = []
  for (const file of files) {
    const output = await pipeline.runUngated(readCall(file, project), channel).catch((error: Error) => {
      throw new UsageError(`--image ${file}: ${error.message}`)
    })
    if (!output.images?.length)
      throw new UsageError(
        `--image ${file}: ${output.isError ? output.text : 'this is not a PNG, JPEG, GIF or WebP image.'}`,
      )
    content.push(...output.images)
  }
  return content
}
