import type {Workspace} from '../../core/host.js'
import {defineTool, type Effect, type Tool} from '../../core/tool.js'
import {BOOLEAN, described, integer, object, STRING} from '../../core/tool-schema.js'
import {statOf} from '../../platform/files.js'
import type {Locator} from '../files/locator.js'
import type {SearchInput} from './search.js'

type InFolder<Input = unknown> = Input & {path?: string}

export function searchTools(locator: Locator): Tool[] {
  // What lies under a folder is filtered as it is found; a single file needs a verdict of its own.
  const effects = ({path}: InFolder, workspace: Workspace): Effect[] => {
    const place = locator.resolve(path, workspace)
    return locator.reading(place, statOf(place)?.isDirectory() === true)
  }
  return [
    defineTool<InFolder>({
      name: 'list_dir',
      description: 'List one folder (default: the working directory).',
      schema: object({}, {path: STRING}),
      subject: ({path}) => path ?? '.',
      effects,
      run: async ({path}, context) =>
        (await import('./list.js')).listDir(locator.resolve(path, context.workspace), context),
    }),
    defineTool<InFolder<SearchInput>>({
      name: 'search_files',
      description: 'Search file contents with a ripgrep regex; gives path:line:text. Skips ignored and binary files.',
      schema: object(
        {pattern: STRING},
        {
          path: described(STRING, 'Folder or file'),
          glob: described(STRING, 'Such as *.ts'),
          ignore_case: BOOLEAN,
          context: described(integer(0, 20), 'Lines around each match'),
          files_only: BOOLEAN,
        },
      ),
      subject: ({pattern}) => pattern,
      effects,
      run: async (input, context) =>
        (await import('./search.js')).searchFiles(locator.resolve(input.path, context.workspace), input, context),
    }),
    defineTool<InFolder<{pattern: string}>>({
      name: 'find_files',
      description:
        'Find files by glob under path, such as src/**/*.ts; one without / matches at any depth. Skips ignored files.',
      schema: object({pattern: STRING}, {path: STRING}),
      subject: ({pattern}) => pattern,
      effects,
      run: async ({pattern, path}, context) =>
        (await import('./search.js')).findFiles(locator.resolve(path, context.workspace), pattern, context),
    }),
  ]
}
