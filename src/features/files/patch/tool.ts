import type {CallPart, Effect} from '../../../core/tool.js'
import {object, STRING} from '../../../core/tool-schema.js'
import {type CallScope, featureTool} from '../../../engine/registry.js'
import {locate} from '../locate.js'
import {parsePatch, sideOf} from './parse.js'

const OPENAI_MODELS = /(^|[/.:])(gpt-|chatgpt-|codex|o[1-9](-|$))/i

/** The calls that would do the same, one file each. */
function partsOf({input}: {input: string}, scope: CallScope): CallPart[] {
  return parsePatch(input).flatMap((each): CallPart[] => {
    const file_path = each.path
    if (each.kind === 'add') return [{name: 'write_file', input: {file_path, content: each.content}}]
    const deletion = {name: 'delete_file', input: {file_path}}
    if (each.kind === 'delete') return [deletion]
    const textOf = (side: 'old' | 'new'): string => each.hunks.flatMap((hunk) => sideOf(hunk, side)).join('\n')
    const edit = {name: 'edit_file', input: {file_path, old_string: textOf('old'), new_string: textOf('new')}}
    if (each.moveTo === undefined || locate(each.moveTo, scope) === locate(file_path, scope)) return [edit]
    const arrival = {name: 'write_file', input: {file_path: each.moveTo, content: textOf('new')}}
    return [...(each.hunks.length > 0 ? [edit] : []), arrival, deletion]
  })
}

function filesOf({input}: {input?: unknown}): string[] {
  const headers = String(input).matchAll(/^\*\*\* *(?:(?:add|update|delete) file|move to): *(\S.*)$/gim)
  return [...new Set([...headers].map(([, file = '']) => file.trim()))]
}

export const applyPatch = featureTool({
  name: 'apply_patch',
  description:
    'Edit files with a patch, all or nothing. Give 3 lines of context.\n*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py (optional)\n@@ def enclosing():\n context\n-old\n+new\n*** Add File: c.py\n+line\n*** Delete File: d.py\n*** End Patch',
  summary: 'Changes several files with [a patch](#patches)',
  schema: object({input: STRING}),
  family: 'edit',
  standsIn: {for: 'edit_file', models: OPENAI_MODELS},
  sample: {input: '*** Begin Patch\n*** Add File: example.txt\n+hello\n*** End Patch'},
  files: filesOf,
  subject: (input) => filesOf(input).join(', '),
  parts: partsOf,
  effects: (input, scope) =>
    partsOf(input, scope).map(
      ({name, input: {file_path}}): Effect => ({
        kind: name === 'delete_file' ? 'delete' : 'write',
        path: locate(String(file_path), scope),
      }),
    ),
  previewParts: async ({input}, context) => new (await import('./draft.js')).PatchDraft(input, context).changes,
  run: async ({input}, context) => new (await import('./draft.js')).PatchDraft(input, context).save(),
})
