import {MODES} from '../../core/permissions.js'
import {choose, type SlashCall, type SlashOutcome} from '../../engine/commands/index.js'

export function mode({words, conversation}: SlashCall): SlashOutcome {
  if (words.length === 0) return {text: `Mode: ${conversation.mode}\nThe modes are ${MODES.join(', ')}.`}
  conversation.setMode(choose('mode', words, MODES))
  return {text: `Mode: ${conversation.mode}`}
}
