import {defineCommand, jsonFlag} from '../../engine/commands/index.js'

export default [
  defineCommand({
    name: 'doctor',
    description: 'Check the machine, the settings and the provider',
    examples: ['cc doctor', 'cc doctor --provider ollama', 'cc doctor --offline --json'],
    slash: {},
    flags: {
      provider: {type: 'string', description: 'Check this provider, not the configured one'},
      model: {type: 'string', description: 'Check this model'},
      'base-url': {type: 'string', helpValue: 'URL', description: 'Check this server'},
      offline: {type: 'boolean', description: 'Do not contact the provider'},
      ...jsonFlag,
    },
    run: async (call) => (await import('./report.js')).doctor(call),
  }),
]
