import {defineFlags} from '../../engine/commands/index.js'

export const setupFlag = defineFlags({
  setup: {type: 'string', helpValue: 'COMMAND', description: 'Prepare each new worktree with this, such as "npm ci"'},
})
