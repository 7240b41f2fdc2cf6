import {jsonLines} from '../../support/world.mjs'

/** Types each line into one headless conversation, and returns their results. */
export async function converse(world, lines, flags = []) {
  const input = lines.map((content) => `${JSON.stringify({type: 'user', message: {role: 'user', content}})}\n`).join('')
  const formats = ['--input-format', 'stream-json', '--output-format', 'stream-json']
  const {stdout} = await world.cc(['agent', '-p', ...formats, ...flags], {input})
  return jsonLines(stdout).filter(({type}) => type === 'result')
}

export const textsOf = (results) => results.map(({result}) => result)
