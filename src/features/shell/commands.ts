import {defineSlashCommand} from '../../engine/commands/index.js'

const work = () => import('./tasks.js')

export default [
  defineSlashCommand({
    name: 'tasks',
    aliases: ['bashes'],
    description: 'List the background commands with their output, or end them',
    usage: '[<id> | kill <id> | kill-all]',
    category: 'Automation',
    runsAtOnce: () => true,
    complete: async (words, conversation) => (await work()).taskChoices(words, conversation),
    run: async (call) => (await work()).tasks(call),
  }),
]
