import type {Effect} from '../../core/tool.js'
import {BOOLEAN, described, type InputOf, integer, listOf, object, oneOf, STRING} from '../../core/tool-schema.js'
import {type CallContext, type CallScope, featureTool} from '../../engine/registry.js'
import type {Draft} from './draft.js'
import {locate, reading} from './locate.js'
import {applyPatch} from './patch/tool.js'

const SAMPLE_FILE = 'example.txt'

const filePath = ({file_path}: {file_path: string}): string => file_path

/** The methods of a tool that drafts the new bytes of one file, so that an approval shows exactly what a run writes. */
function drafting<Input>(
  subject: (input: Input) => string,
  draft: (file: string, input: Input, context: CallContext) => Promise<Draft>,
) {
  const draftOf = (input: Input, context: CallContext): Promise<Draft> =>
    draft(locate(subject(input), context), input, context)
  return {
    subject,
    effects: (input: Input, scope: CallScope): Effect[] => [{kind: 'write', path: locate(subject(input), scope)}],
    preview: async (input: Input, context: CallContext) => (await draftOf(input, context)).change,
    run: async (input: Input, context: CallContext) => (await draftOf(input, context)).save(),
  }
}

const readFile = featureTool({
  name: 'read_file',
  description: 'Read a text file as numbered lines (up to 2000 a call), a notebook, a PDF or an image.',
  summary:
    'Shows text as numbered lines, a notebook as cells and plots, the text of a PDF, or a PNG, JPEG, GIF or WebP image',
  schema: object(
    {file_path: STRING},
    {offset: described(integer(0), 'First line, from 1'), limit: integer(1), pages: described(STRING, 'Of a PDF: 1-5')},
  ),
  family: 'read',
  provides: 'file-reader',
  rules: {shared: 'with-pattern'},
  hooks: {response: ({file_path}, {text}) => ({type: 'text', file: {filePath: file_path, content: text}})},
  subject: filePath,
  effects: ({file_path}, scope) => reading(locate(file_path, scope), scope),
  run: async (input, context) => (await import('./read.js')).readFile(locate(input.file_path, context), input, context),
})

const WRITE_SCHEMA = object({file_path: STRING, content: STRING})

const writeFile = featureTool({
  name: 'write_file',
  description: 'Create a file, with its folders, or replace one whole. To change a part, edit it.',
  summary: 'Creates or replaces a file',
  schema: WRITE_SCHEMA,
  family: 'edit',
  claudeName: 'Write',
  aliases: ['apply_patch'],
  sample: {file_path: SAMPLE_FILE, content: 'hello\n'},
  hooks: {
    response: ({file_path, content}, {change}) => ({
      type: change?.before === undefined ? 'create' : 'update',
      filePath: file_path,
      content,
      originalFile: change?.before ?? null,
      success: true,
    }),
  },
  ...drafting<InputOf<typeof WRITE_SCHEMA>>(filePath, async (file, {content}, context) =>
    (await import('./write.js')).draftWrite(file, content, context),
  ),
})

const EDIT_SCHEMA = object({file_path: STRING, old_string: STRING, new_string: STRING}, {replace_all: BOOLEAN})

const editFile = featureTool({
  name: 'edit_file',
  description:
    'Replace old_string with new_string. Read the file first and copy old_string exactly, without line numbers. It must occur once, unless replace_all. Line ends and encoding are kept.',
  summary: 'Replaces text',
  schema: EDIT_SCHEMA,
  family: 'edit',
  oldClaudeNames: ['MultiEdit'],
  aliases: ['apply_patch', 'multi_edit'],
  sample: {file_path: SAMPLE_FILE, old_string: 'hello', new_string: 'goodbye'},
  rules: {shared: 'with-pattern'},
  hooks: {
    response: ({file_path, old_string, new_string}, {change}) => ({
      filePath: file_path,
      oldString: old_string,
      newString: new_string,
      originalFile: change?.before ?? null,
      success: true,
    }),
  },
  ...drafting<InputOf<typeof EDIT_SCHEMA>>(filePath, async (file, input, context) =>
    (await import('./edit.js')).draftEdits(file, [input], context),
  ),
})

const EDITS_SCHEMA = object({
  file_path: STRING,
  edits: {...listOf(object({old_string: STRING, new_string: STRING}, {replace_all: BOOLEAN})), minItems: 1},
})

const multiEdit = featureTool({
  name: 'multi_edit',
  description: 'Make several edits to one file, all or none.',
  summary: 'Makes several edits to one file, all or none; never offered, but taken when called',
  schema: EDITS_SCHEMA,
  family: 'edit',
  standsIn: {for: 'edit_file'},
  parts({file_path, edits}) {
    const all = (side: 'old_string' | 'new_string'): string => edits.map((edit) => edit[side]).join('\n')
    return [{name: 'edit_file', input: {file_path, old_string: all('old_string'), new_string: all('new_string')}}]
  },
  ...drafting<InputOf<typeof EDITS_SCHEMA>>(filePath, async (file, {edits}, context) =>
    (await import('./edit.js')).draftEdits(file, edits, context),
  ),
})

const deleteFile = featureTool({
  name: 'delete_file',
  description: 'Delete a file or symlink; with recursive, a folder. Prefer this to rm.',
  summary: 'Deletes a file, a symlink or a folder',
  schema: object({file_path: STRING}, {recursive: BOOLEAN}),
  family: 'edit',
  aliases: ['apply_patch'],
  rules: {shared: 'never'},
  hooks: {
    input: (input, path) => ({...input, file_path: path, old_string: '', new_string: ''}),
    updatedInput: ({old_string, new_string, ...rest}) => rest,
  },
  display: {kind: 'delete'},
  subject: filePath,
  effects: ({file_path}, scope) => [{kind: 'delete', path: locate(file_path, scope)}],
  preview: async ({file_path, recursive}, context) =>
    (await import('./delete.js')).previewDelete(locate(file_path, context), context, recursive),
  async run({file_path, recursive}, context) {
    // The workspace mode has checked that all of a folder can be brought back, so it needs no second word.
    const takesFolder = recursive ?? context.conversation.mode === 'workspace'
    return (await import('./delete.js')).deleteFile(locate(file_path, context), context, takesFolder)
  },
})

const NOTEBOOK_SCHEMA = object(
  {notebook_path: STRING},
  {
    cell_id: STRING,
    new_source: STRING,
    cell_type: oneOf('code', 'markdown'),
    edit_mode: oneOf('replace', 'insert', 'delete'),
  },
)

const notebookEdit = featureTool({
  name: 'notebook_edit',
  description:
    'Replace (default), insert or delete a Jupyter cell, by the id that read_file shows. An insert goes after cell_id, or first without one.',
  summary: 'Replaces, inserts or deletes a Jupyter cell',
  schema: NOTEBOOK_SCHEMA,
  family: 'edit',
  claudeName: 'NotebookEdit',
  fileArgument: 'notebook_path',
  sample: {notebook_path: 'example.ipynb', new_source: ''},
  rules: {shared: 'never'},
  hooks: {input: (input, path) => ({...input, notebook_path: path, file_path: path})},
  ...drafting<InputOf<typeof NOTEBOOK_SCHEMA>>(
    ({notebook_path}) => notebook_path,
    async (file, input, context) => (await import('./notebook.js')).draftCellEdit(file, input, context),
  ),
})

export const fileTools = [readFile, writeFile, editFile, deleteFile, notebookEdit, applyPatch, multiEdit]
