import {formatTable} from '../../core/table.js'
import type {Call} from '../../engine/commands/index.js'
import {configuredOutputStyle, createOutputStyle, listOutputStyles} from './styles.js'

export function listStyles(call: Call<{json?: boolean}>): void {
  const {flags} = call
  const {styles, problems} = listOutputStyles(call.openProject())
  for (const problem of problems) call.warn(problem)
  call.report(
    flags.json,
    styles.map(({name, description, source, file}) => ({name, description, source, file})),
    () => formatTable(styles.map(({name, source, description}) => [name, source, description])),
  )
}

export function showStyle(call: Call<{json?: boolean}, {name?: string}>): void {
  const {args, flags} = call
  const style = configuredOutputStyle(call.openProject(), args.name)
  call.report(flags.json, style, () =>
    `${style.name} (${style.file ?? 'built in'}): ${style.description}\n\n${style.instructions}`.trim(),
  )
}

export function newStyle(call: Call<{description?: string; personal?: boolean; json?: boolean}, {name: string}>): void {
  const {args, flags} = call
  const file = createOutputStyle(call.openProject(), args.name, flags)
  call.report(
    flags.json,
    {name: args.name, file},
    () => `Wrote ${file}. Edit it, then use it with --output-style ${args.name}.`,
  )
}
