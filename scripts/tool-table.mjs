// The table in docs/tools.md, written from the tools' own descriptions so that it cannot drift from them.
const START = '<!-- This table is written by "npm run build". Change the tools, not the table. -->'
const END = '<!-- End of the table. -->'

const cell = (text) => text.replaceAll('|', '\\|').replaceAll('\n', ' ')
const codes = (names) => names.map((name) => `\`${name}\``).join(', ')

function inputOf({properties = {}, required = []}) {
  const optional = Object.keys(properties).filter((name) => !required.includes(name))
  return [codes(required), optional.length > 0 ? `[${codes(optional)}]` : ''].filter(Boolean).join(' ')
}

/** The page, with a table of the tools in a `ToolIndex` between its two marks. */
export function withToolTable(page, tools) {
  const [start, end] = [page.indexOf(START), page.indexOf(END)]
  if (start < 0 || end < start) throw new Error(`docs/tools.md needs the lines ${START} and ${END}. Put them back.`)
  const rows = tools.all.map((tool) => [
    codes([tool.name]),
    inputOf(tool.schema),
    cell(tool.summary ?? tool.description),
    codes(tools.otherNamesOf(tool.name)),
  ])
  const heads = ['Tool', 'Input (optional in brackets)', 'Does', 'Other names']
  const table = [heads, heads.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')
  return `${page.slice(0, start)}${START}\n\n${table}\n\n${page.slice(end)}`
}
