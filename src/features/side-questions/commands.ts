import {CcError} from '../../core/errors.js'
import {textOf} from '../../core/messages.js'
import {defineSlashCommand} from '../../engine/commands/index.js'

const PREAMBLE =
  'This is a side question from the user. Answer it briefly from what you already know, and call no tool. Your work goes on separately.'

export default [
  defineSlashCommand({
    name: 'btw',
    description: 'Ask a side question, which leaves no trace in the conversation',
    usage: '<question>',
    argumentPrompt: 'Add the question, as in: /btw which file holds the parser?',
    category: 'Conversation',
    runsAtOnce: () => true,
    async run({args, conversation, channel}) {
      const {message} = await conversation.askAside('side question', `${PREAMBLE}\n\n${args}`, channel)
      const text = textOf(message.content).trim()
      if (text === '') throw new CcError('The model could not answer that without tools. Send it as a message.')
      return {text}
    },
  }),
]
