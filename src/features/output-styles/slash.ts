import {formatTable} from '../../core/table.js'
import {type Completion, type SlashCall, type SlashOutcome, wholeArgument} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {configuredOutputStyle, findOutputStyle, listOutputStyles, OUTPUT_STYLE, type OutputStyle} from './styles.js'

export function outputStyle(call: SlashCall): SlashOutcome {
  const {project, session, options} = call.conversation
  if (!/^(list)?$/i.test(call.args)) {
    const style = findOutputStyle(project, wholeArgument(call))
    session.state.set(OUTPUT_STYLE, style)
    return {text: `Output style: ${style.name}`}
  }
  const current = session.state.get<OutputStyle>(OUTPUT_STYLE) ?? configuredOutputStyle(project, options.outputStyle)
  const {styles, problems} = listOutputStyles(project)
  const rows = styles.map(({name, description}) => [`${name === current.name ? '*' : ' '} ${name}`, description])
  return {text: [formatTable(rows), ...problems].join('\n')}
}

export function styleChoices({project}: Conversation): Completion[] {
  return listOutputStyles(project).styles.map(({name, description}) => ({value: name, description}))
}
