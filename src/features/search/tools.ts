import type {Effect} from '../../core/tool.js'
import {BOOLEAN, described, integer, object, STRING} from '../../core/tool-schema.js'
import {type CallScope, featureTool} from '../../engine/registry.js'
import {statOf} from '../../platform/files.js'
import {locate, reading} from '../files/index.js'

/** What lies under a folder is filtered as it is found; a single file needs a verdict of its own. */
function effects({path}: {path?: string}, scope: CallScope): Effect[] {
  const place = locate(path, scope)
  return reading(place, scope, statOf(place)?.isDirectory() === true)
}

const listDir = featureTool({
  name: 'list_dir',
  description: 'List one folder (default: the working directory).',
  summary: 'Lists a folder',
  schema: object({}, {path: STRING}),
  family: 'read',
  aliases: ['LS'],
  provides: 'folder-lister',
  sample: {path: '.'},
  hooks: {updatedInput: ({file_path, ...rest}) => ({...rest, path: file_path ?? rest.path})},
  subject: ({path}) => path ?? '.',
  effects,
  run: async ({path}, context) => (await import('./list.js')).listDir(locate(path, context), context),
})

const searchFiles = featureTool({
  name: 'search_files',
  description: 'Search file contents with a ripgrep regex; gives path:line:text. Skips ignored and binary files.',
  summary: 'Searches contents with ripgrep',
  schema: object(
    {pattern: STRING},
    {
      path: described(STRING, 'Folder or file'),
      glob: described(STRING, 'Such as *.ts'),
      ignore_case: BOOLEAN,
      context: described(integer(0), 'Lines around each match'),
      files_only: BOOLEAN,
      count: BOOLEAN,
      multiline: BOOLEAN,
      limit: integer(1),
    },
  ),
  family: 'read',
  claudeName: 'Grep',
  sample: {path: '.', pattern: 'hello'},
  display: {kind: 'search'},
  subject: ({pattern}) => pattern,
  effects,
  run: async (input, context) => (await import('./search.js')).searchFiles(locate(input.path, context), input, context),
})

const findFiles = featureTool({
  name: 'find_files',
  description:
    'Find files by glob under path, such as src/**/*.ts; one without / matches at any depth. Skips ignored files.',
  summary: 'Finds files by glob',
  schema: object({pattern: STRING}, {path: STRING, limit: integer(1)}),
  family: 'read',
  claudeName: 'Glob',
  sample: {path: '.', pattern: '*.txt'},
  display: {kind: 'search'},
  subject: ({pattern}) => pattern,
  effects,
  run: async (input, context) => (await import('./search.js')).findFiles(locate(input.path, context), input, context),
})

export const searchTools = [listDir, searchFiles, findFiles]
