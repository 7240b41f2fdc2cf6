import {plural} from '../../core/text.js'
import {expectNoArguments, type SlashCall, type SlashOutcome} from '../../engine/commands/index.js'
import {loadSkills} from './catalog.js'

export async function reloadSkills({args, conversation: {project}, table}: SlashCall): Promise<SlashOutcome> {
  expectNoArguments('reload-skills', args)
  project.reload()
  await table.reload()
  const {skills, problems} = loadSkills(project)
  return {text: [`Loaded ${plural(skills.length, 'skill')}.`, ...problems].join('\n')}
}
