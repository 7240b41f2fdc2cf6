import {EFFORTS, THINK_LEVELS} from '../../core/provider.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {choose} from '../../engine/commands/index.js'
import {claudeTraits} from '../../engine/providers/index.js'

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
