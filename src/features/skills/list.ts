import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import {expectNoArguments, type SlashCall, type SlashOutcome} from '../../engine/commands/index.js'
import {loadSkills} from './catalog.js'

export function listSkills({args, conversation}: SlashCall): SlashOutcome {
  expectNoArguments('skills', args)
  const {skills, problems} = loadSkills(conversation.project)
  const rows = skills.map(({name, description, forModel, definition}) => [
    name,
    forModel ? definition.source : `${definition.source}, typed only`,
    oneLine(description, 200),
  ])
  return {text: [formatTable(rows) || 'No skills. Put one in .claude/skills/NAME/SKILL.md.', ...problems].join('\n')}
}
