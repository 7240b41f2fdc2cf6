import {call} from '../../support/fixtures.mjs'
import {jsonLines} from '../../support/world.mjs'

export function useServers(world, lsp, permissions = {}) {
  world.write('~/.claude/settings.json', {
    plugins: {lsp},
    permissions: {allow: ['lsp_definition', 'lsp_references'], ...permissions},
  })
}

export const edit = (file_path, old_string, new_string) => [
  call('read_file', {file_path}),
  call('edit_file', {file_path, old_string, new_string}),
]

/** Plays the calls in one run. `results` is the text that the model got for each, reads left out. */
export async function play(world, calls, flags = ['--trust']) {
  const script = world.fake([...calls, {text: 'Done.'}, {text: 'Done.'}])
  const run = await world.cc(['agent', '-p', 'go', '--output-format', 'stream-json', ...script, ...flags])
  const results = jsonLines(run.stdout)
    .flatMap(({type, message}) => (type === 'user' ? message.content : []))
    .filter(({type}) => type === 'tool_result')
    .map(({content}) => content[0]?.text ?? content)
  return {...run, results: results.filter((_, at) => calls[at].tools[0].name !== 'read_file')}
}
