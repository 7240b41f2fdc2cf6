import type {Project} from '../../config/project.js'
import {UsageError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {isSwitchOn} from '../../core/host.js'
import {newId} from '../../core/ids.js'
import type {JsonObject} from '../../core/json.js'
import {type Content, reminderBlock, type ToolCall} from '../../core/messages.js'
import {statOf} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'
import type {Pipeline} from './pipeline.js'

export const MAX_ATTACHMENTS = 50

const REFERENCE = /(?<=^|[\s(（，。：、]|\p{Script=Han})@(?:"([^"\n]+)"|((?:\\ |[^\s，。：；、？！）])+))/gu
const WORD = /"([^"\n]+)"|'([^'\n]+)'|((?:\\ |[^\s，。：；、？！（）()"'`])+)/g
const IMAGE_NAME = /\.(png|jpe?g|gif|webp)[.,:;!?]*$/i
const MAX_PATH_LENGTH = 1024

/** A call that `cc` makes on the user's behalf. */
export function ownCall(name: string, input: JsonObject): ToolCall {
  return {type: 'tool_call', id: `cc_${newId().slice(-12)}`, name, input}
}

const readCall = (file: string, {catalog}: Project): ToolCall =>
  ownCall(catalog.tools.providing('file-reader'), {file_path: file})

/** The call that reads what a word names, if it names anything. A sentence's punctuation may follow the path. */
function callFor(word: string, project: Project): ToolCall | undefined {
  const spelled = word.replaceAll('\\ ', ' ')
  if (spelled.length > MAX_PATH_LENGTH || spelled.includes('\0')) return undefined
  for (const typed of new Set([spelled, spelled.replace(/[.,:;!?)\]'"`]+$/, '')].filter(Boolean))) {
    const path = resolveTyped(typed, project.workspace.cwd, project.host.places.home)
    try {
      const stats = statOf(path)
      if (stats)
        return stats.isDirectory()
          ? ownCall(project.catalog.tools.providing('folder-lister'), {path})
          : readCall(path, project)
    } catch {
      // Too long for a file name, or not ours to see: it is ordinary text.
    }
  }
  return undefined
}

function namedPaths(text: string, project: Project): Map<string, ToolCall> {
  const wordsOf = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match.slice(1).join(''))
  const images = isSwitchOn(project.env.CC_AUTO_IMAGE, true)
    ? wordsOf(WORD).filter((word) => IMAGE_NAME.test(word))
    : []
  const calls = [...new Set([...wordsOf(REFERENCE), ...images])].flatMap((word) => callFor(word, project) ?? [])
  return new Map(calls.map((call) => [String(call.input.file_path ?? call.input.path), call]))
}

/** The files that a prompt names with `@path` or as an image, each read through the permission gate. */
export async function readReferences(
  text: string,
  project: Project,
  pipeline: Pipeline,
  channel: Channel,
): Promise<Content[]> {
  const named = namedPaths(text, project)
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
  for (const [path, call] of named) {
    const {output, halt} = await pipeline.run(call, quiet)
    if (halt) throw halt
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
