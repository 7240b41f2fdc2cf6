import {MODES} from '../../core/permissions.js'
import {EFFORTS, THINK_LEVELS} from '../../core/provider.js'
import {formatTable} from '../../core/table.js'
import {choose, wholeArgument} from '../../engine/commands/choices.js'
import type {Completion, SlashCall, SlashOutcome} from '../../engine/commands/types.js'
import type {Conversation} from '../../engine/conversation.js'
import {claudeTraits} from '../../engine/providers/models.js'
import {
  configuredOutputStyle,
  findOutputStyle,
  listOutputStyles,
  OUTPUT_STYLE,
  type OutputStyle,
} from '../output-styles/styles.js'

/** With no level, it switches thinking on or off. A level replaces the effort and budget, which would override it. */
export function think({words, conversation: {models}}: SlashCall): SlashOutcome {
  const toggled = (models.thinking.level ?? 'off') === 'off' ? 'on' : 'off'
  const level = words.length === 0 ? toggled : choose('think', words, THINK_LEVELS)
  models.thinking = {level}
  const {model} = models.choice
  const cannotStop = level === 'off' && claudeTraits(model).byDefault === 'always'
  return {text: `Thinking: ${level}${cannotStop ? `\n${model} always thinks, so it is asked for low effort.` : ''}`}
}

export function ultrathink(call: SlashCall): SlashOutcome {
  const outcome = think({...call, words: ['ultra']})
  return call.args === '' ? outcome : {...outcome, prompt: {text: call.args, references: call.args}}
}

export function effort({words, conversation: {models}}: SlashCall): SlashOutcome {
  if (words.length > 0) {
    const chosen = choose('effort', words, [...EFFORTS, 'auto'])
    models.thinking = {...models.thinking, effort: chosen === 'auto' ? undefined : chosen}
  }
  return {text: `Effort: ${models.thinking.effort ?? "auto (the model's default)"}`}
}

export function mode({words, conversation}: SlashCall): SlashOutcome {
  if (words.length === 0) return {text: `Mode: ${conversation.mode}\nThe modes are ${MODES.join(', ')}.`}
  conversation.setMode(choose('mode', words, MODES))
  return {text: `Mode: ${conversation.mode}`}
}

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
