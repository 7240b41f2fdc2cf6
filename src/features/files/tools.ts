import {defineTool, type Tool, type ToolContext, type ToolSpec} from '../../core/tool.js'
import {BOOLEAN, described, integer, object, oneOf, STRING} from '../../core/tool-schema.js'
import type {Draft} from './draft.js'
import type {Locator} from './locator.js'
import type {NotebookInput} from './notebook.js'
import type {LineRange} from './read.js'
import type {EditInput} from './splice.js'

type OnFile<Input = unknown> = Input & {file_path: string}

/** A tool that drafts the new bytes of one file, so that an approval shows exactly what a run then writes. */
function writingTool<Input>(
  locator: Locator,
  spec: ToolSpec,
  subject: (input: Input) => string,
  draft: (file: string, input: Input, context: ToolContext) => Promise<Draft>,
): Tool {
  const draftOf = (input: Input, context: ToolContext): Promise<Draft> =>
    draft(locator.resolve(subject(input), context.workspace), input, context)
  return defineTool<Input>({
    ...spec,
    subject,
    effects: (input, workspace) => [{kind: 'write', path: locator.resolve(subject(input), workspace)}],
    preview: async (input, context) => (await draftOf(input, context)).change,
    run: async (input, context) => (await draftOf(input, context)).save(),
  })
}

export function fileTools(locator: Locator): Tool[] {
  const filePath = ({file_path}: OnFile): string => file_path
  return [
    defineTool<OnFile<LineRange>>({
      name: 'read_file',
      description: 'Read a text file as numbered lines (up to 2000 a call), a notebook as cells, or an image.',
      schema: object({file_path: STRING}, {offset: described(integer(0), 'First line, from 1'), limit: integer(1)}),
      subject: filePath,
      effects: (input, workspace) => locator.reading(locator.resolve(input.file_path, workspace)),
      run: async (input, context) =>
        (await import('./read.js')).readFile(locator.resolve(input.file_path, context.workspace), input, context),
    }),
    writingTool<OnFile<{content: string}>>(
      locator,
      {
        name: 'write_file',
        description: 'Create a file, with its folders, or replace one whole. To change a part, use edit_file.',
        schema: object({file_path: STRING, content: STRING}),
      },
      filePath,
      async (file, {content}, context) => (await import('./write.js')).draftWrite(file, content, context),
    ),
    writingTool<OnFile<EditInput>>(
      locator,
      {
        name: 'edit_file',
        description:
          'Replace old_string with new_string. Read the file first and copy old_string exactly, without line numbers. It must occur once, unless replace_all. Line ends and encoding are kept.',
        schema: object({file_path: STRING, old_string: STRING, new_string: STRING}, {replace_all: BOOLEAN}),
      },
      filePath,
      async (file, input, context) => (await import('./edit.js')).draftEdit(file, input, context),
    ),
    defineTool<OnFile>({
      name: 'delete_file',
      description: 'Delete one file or symlink. Prefer this to rm.',
      schema: object({file_path: STRING}),
      subject: filePath,
      effects: (input, workspace) => [{kind: 'delete', path: locator.resolve(input.file_path, workspace)}],
      preview: async (input, context) =>
        (await import('./delete.js')).previewDelete(locator.resolve(input.file_path, context.workspace), context),
      run: async (input, context) =>
        (await import('./delete.js')).deleteFile(locator.resolve(input.file_path, context.workspace), context),
    }),
    writingTool<NotebookInput>(
      locator,
      {
        name: 'notebook_edit',
        description:
          'Replace (default), insert or delete a Jupyter cell, by the id that read_file shows. An insert goes after cell_id, or first without one.',
        schema: object(
          {notebook_path: STRING},
          {
            cell_id: STRING,
            new_source: STRING,
            cell_type: oneOf('code', 'markdown'),
            edit_mode: oneOf('replace', 'insert', 'delete'),
          },
        ),
      },
      ({notebook_path}) => notebook_path,
      async (file, input, context) => (await import('./notebook.js')).draftCellEdit(file, input, context),
    ),
  ]
}
