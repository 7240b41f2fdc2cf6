import {object, STRING} from '../../core/tool-schema.js'
import {featureTool} from '../../engine/registry.js'
import {findSkill} from './catalog.js'
import {skillsOf} from './service.js'

const runSkill = featureTool({
  name: 'run_skill',
  description: "Load a skill's instructions before a task that it fits, or one of its files.",
  summary: 'Loads a [skill](skills.md), or one of its files',
  schema: object({name: STRING}, {args: STRING, file: STRING}),
  family: 'skill',
  sample: {name: 'debugging'},
  hooks: {
    input: (input) => ({...input, skill: input.name}),
    updatedInput: ({skill, ...rest}, shown) => ({
      ...rest,
      name: skill && skill !== shown.skill ? skill : (rest.name ?? skill),
    }),
  },
  // Rules are judged on the skill's own name, however the model spelt it.
  effects: ({name}, {conversation}) => [
    {kind: 'skill', name: findSkill(conversation?.use(skillsOf).all() ?? [], name)?.name ?? name},
  ],
  subject: ({name}) => name,
  run: async (input, context) =>
    (await import('./run.js')).runSkill(context.conversation.use(skillsOf).all(), input, context),
})

const listSkills = featureTool({
  name: 'list_skills',
  description: 'List skills, or search them.',
  summary: 'Lists skills, or searches them',
  schema: object({}, {query: STRING}),
  effects: () => [],
  subject: ({query}) => query ?? '',
  run: async ({query = ''}, {conversation}) =>
    (await import('./run.js')).listSkills(conversation.use(skillsOf).forModel(), query.trim()),
})

export const skillTools = [runSkill, listSkills]
