import {Halt} from '../../core/events.js'
import {defineTool} from '../../core/tool.js'
import {object, STRING} from '../../core/tool-schema.js'
import type {Feature} from '../../engine/registry.js'

const reportBlocked = defineTool({
  name: 'report_blocked',
  description: 'End the run as failed, if the job cannot be done. Say why, and what is needed.',
  schema: object({reason: STRING}),
  effects: () => [],
  subject: ({reason}) => reason,
  async run({reason}) {
    if (reason.trim() === '') return {text: 'Give the reason: what stops you, and what is needed.', isError: true}
    throw new Halt('blocked', `The model cannot do the job: ${reason.trim()}`)
  },
})

const {name, description, schema} = reportBlocked
const summary = 'Ends an unattended run as failed, with the reason; not offered when you are there to be told'

export const jobs: Feature = {
  name: 'jobs',
  tools: [{name, description, schema, summary, effects: () => []}],
  join: ({options}) => (options.interactive ? undefined : {tools: () => [reportBlocked]}),
}
