// Finds the plan among the numbered lists of a reply.
import {namedCommands} from './named-commands.js'
import {RISKS, type Step} from './steps.js'

const ITEM = /^(?:#+ *)?(?:\*\*)?(?:step +)?(\d{1,4})[.):]\**\s+(.*)$/i
const RISK = /\**\[(?:risk: *)?(low|medium|high)\]\**/i
const AFTER = /\((?:after|depends on):? *([\w, &-]*)\)/i
const FENCE = /^\s*(```|~~~)/
const HEADING = /^#+ |^\*\*[^*]+\*\*:?$|[:：]\**$/
const PLAN_WORD = /\b(plan|steps)\b|计划|步骤/i
const OTHER_WORD =
  /\b(questions?|risks|assumptions?|caveats?|concerns?|notes|findings?|found|observations?|alternatives?|options|trade-?offs?|unknowns|considerations?|clarif\w+|decisions|out of scope|go wrong)\b|风险|问题/i

/** How plainly a list is a plan: a bare list, one that rates its risks, or one that is headed or ordered as a plan. */
export const FORMS = {bare: 1, rated: 2, formal: 3} as const

export interface Candidate {
  steps: Step[]
  form: (typeof FORMS)[keyof typeof FORMS]
}

interface List {
  /** The last line of prose before it. */
  lead: string
  items: {number: number; line: string; details: string[]}[]
}

/** What a heading announces, by its first telling word: "Risks of this plan" is not a plan, and "Steps to cut risks" is. */
export function topicOf(heading: string): 'plan' | 'other' | undefined {
  const isSentence = heading.split(' ').length > 5
  const clause = isSentence
    ? (heading
        .slice(-300)
        .split(/[.,;—] /)
        .at(-1) ?? '')
    : heading
  const [plan, other] = [clause.search(PLAN_WORD), clause.search(OTHER_WORD)]
  if (plan === other) return undefined
  return other < 0 || (plan >= 0 && (plan < other || /\b(is|['’]s) (the|my|a) (\w+ )?plan\W*$/i.test(clause)))
    ? 'plan'
    : 'other'
}

function listsIn(reply: string): List[] {
  const lists: List[] = []
  let [lead, section] = ['', '']
  let open: List | undefined
  let isFenced = false
  /** Whether the lines now belong to the last item. */
  let isWithinItem = false
  for (const line of reply.split(/\r?\n/)) {
    const last = open?.items.at(-1)
    const isCode = isFenced || FENCE.test(line)
    if (FENCE.test(line)) isFenced = !isFenced
    const [, number, text = ''] = (!isCode && ITEM.exec(line)) || []
    if (number !== undefined) {
      if (!open || !last || Number(number) <= last.number) {
        open = {lead: topicOf(lead) ? lead : section, items: []}
        lists.push(open)
      }
      open.items.push({number: Number(number), line: text, details: []})
      ;[lead, section, isWithinItem] = ['', '', true]
    } else if (isCode || /^(\s|[-*] |$)/.test(line)) {
      if (isWithinItem) last?.details.push(line)
    } else {
      lead = line.trim()
      const isHeading = HEADING.test(lead) || lead.split(' ').length <= 3
      if (/^#+ |^\*\*/.test(lead)) section = lead
      // Some models go on counting under "Open questions".
      if (isHeading && topicOf(lead) === 'other') open = undefined
      if (!open || lead.startsWith('#')) isWithinItem = false
      if (isWithinItem) last?.details.push(line)
    }
  }
  return lists
}

function numbersIn(list: string): number[] {
  return [...list.matchAll(/(\d{1,4})(?: *- *(\d{1,4}))?/g)].flatMap(([, from, to = from]) =>
    Array.from({length: Number(to) - Number(from) + 1}, (_, index) => Number(from) + index),
  )
}

function stepsOf({items}: List): Step[] {
  return items.map(({number, line, details}, index) => {
    const named = AFTER.exec(line)?.[1]
    const previous = items[index - 1]
    const text = line.replace(RISK, '').replace(AFTER, '').trim()
    return {
      number,
      text,
      risk: RISKS.find((risk) => risk === RISK.exec(line)?.[1]?.toLowerCase()) ?? 'unrated',
      // A step that does not say is safest after the one before it.
      after: named === undefined ? (previous ? [previous.number] : []) : numbersIn(named),
      status: 'pending',
      commands: namedCommands([text, ...details].join('\n')),
    }
  })
}

function candidateOf(list: List): Candidate | undefined {
  const steps = stepsOf(list)
  const topic = topicOf(list.lead)
  const isOrdered = list.items.some(({line}) => AFTER.test(line))
  const isQuestions = steps.filter(({text}) => /[?？]\**$/.test(text)).length * 2 > steps.length
  // Only a sentence, and not a heading, can name another topic in passing.
  const isOther = topic === 'other' && !(isOrdered && list.lead.split(' ').length > 4)
  if (isQuestions || isOther) return undefined
  if (isOrdered) return {steps, form: FORMS.formal}
  const isRated = steps.some(({risk}) => risk !== 'unrated')
  return {steps, form: topic === 'plan' ? FORMS.formal : isRated ? FORMS.rated : FORMS.bare}
}

/** The list that is most plainly a plan, and the last of equals. Questions, risks and findings are never one. */
export function planIn(reply: string): Candidate | undefined {
  const weight = ({form, steps}: Candidate): number => form + (steps.some(({risk}) => risk !== 'unrated') ? 0.5 : 0)
  return listsIn(reply)
    .flatMap((list) => candidateOf(list) ?? [])
    .sort((a, b) => weight(a) - weight(b))
    .at(-1)
}
