import type {Segment} from '../../core/permissions.js'
import type {Conversation} from '../../engine/conversation.js'
import {findProgram} from '../../platform/process.js'
import {type NamedCommand, namedCommands} from './named-commands.js'
import {MAX_PLAN_STEPS, RISKS, type Step} from './steps.js'

type Risk = Step['risk']

const isAbove = (risk: Risk, other: Risk): boolean => RISKS.indexOf(risk) < RISKS.indexOf(other)

/** What a deny or ask rule covers is high, whatever its tier. */
function riskOf({tier = 'low', rule, decision}: Segment): Risk {
  if (rule !== undefined && decision !== 'allow') return 'high'
  return tier === 'low' || tier === 'medium' ? tier : 'high'
}

async function judged({line, isProse}: NamedCommand, conversation: Conversation): Promise<Risk> {
  const {catalog, env} = conversation.project
  const tool = catalog.tools.providing('shell')
  const {segments} = await conversation.judge({tool, input: {command: line}, effects: [{kind: 'exec', command: line}]})
  const risks = segments.map(riskOf)
  if (risks.includes('high')) return 'high'
  // The gate calls every unknown program medium, and so it would "the tests" in "run the tests".
  const isCommand = !isProse || findProgram(line.split(' ', 1)[0] ?? '', env) !== undefined
  return isCommand && risks.includes('medium') ? 'medium' : 'unrated'
}

/** The steps, none rated below what the gate says of a command that it names. Nothing is run. */
export async function withGateRisks(steps: readonly Step[], conversation: Conversation): Promise<Step[]> {
  if (steps.length > MAX_PLAN_STEPS) return [...steps]
  const rated: Step[] = []
  for (let step of steps) {
    for (const command of step.commands ?? namedCommands(step.text)) {
      const risk = await judged(command, conversation)
      if (isAbove(risk, step.risk)) step = {...step, risk, raisedBy: command.line}
    }
    rated.push(step)
  }
  return rated
}
