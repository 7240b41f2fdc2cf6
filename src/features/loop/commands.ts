import {defineCommand} from '../../engine/commands/index.js'
import {loopFlags, SLASH_FLAGS} from './flags.js'

export default [
  defineCommand({
    name: 'loop',
    description: 'Repeat a prompt or a command until a condition holds',
    examples: [
      'cc loop --until-exit-zero --every 2m -- make check',
      'cc loop --every 1m --until DEPLOYED "check the deployment, and say DEPLOYED once it is live"',
      'cc loop --dynamic --max-budget-usd 2 --save watch "watch the build, and stop once it is green"',
      'cc loop --resume watch',
      'cc loop list',
    ],
    usage: ['loop [FLAGS] PROMPT', 'loop [FLAGS] -- COMMAND [ARGUMENTS]', 'loop list [--json]'],
    slash: {category: 'Automation', usage: '[5m] [--until REGEX] [-n N] PROMPT | -- COMMAND', flags: SLASH_FLAGS},
    strict: false,
    freeText: true,
    args: {prompt: {description: 'What to do each round, or a /command'}},
    flags: loopFlags,
    runRaw: async (call) => (await import('./handler.js')).runLoopCommand(call),
  }),
]
