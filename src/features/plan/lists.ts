// Finds the plan among the numbered lists of a reply.
import {namedCommands} from './named-commands.js'
import {RISKS, type Step} from './steps.js'

const ITEM =
  /^( {0,4})((?:#+ *|[-*] (?=\**step))?(?:\*\*)?(?:step +)?)(\d{1,4})(?:[.):]|(?<=step +\d+)\** +[-–—])\**\s+(.*)$/i
const PHASE = /^[#* ]*(phase|part|stage|milestone) +(\d+|[A-Z]|[IV]+)\b/i
const FIRST_PHASE = /^[#* ]*\w+ +[01AI]\b/i
/** Where the plan has a numbered heading, the numbered headings are sections and not steps. */
const NUMBERED_PLAN_HEADING = /^#+ +\d+\. +((the|implementation|proposed) )?(plan|steps):?\s*$/im
const QUESTION = /[?？]\**$/
const RISK = /\**\[(?:risk: *)?(low|medium|high)\]\**/i
const AFTER = /\((?:after|depends on):? *([\w, &-]*)\)/i
const FENCE = /^\s*(```|~~~)/
const IN_MARKDOWN_FENCE = /^```(?:markdown|md)\r?\n(.*)^```/ms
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

interface Item {
  written: number
  /** What is added to the written number, where the count started again. */
  shift: number
  indent: number
  /** It is a heading, or begins with "Step". */
  isTitle: boolean
  line: string
  details: string[]
}

interface List {
  /** The last line of prose before it. */
  lead: string
  items: Item[]
}

/** What a heading announces, by its first telling word: "Risks of this plan" is not a plan, and "Steps to cut risks" is. */
export function topicOf(heading: string): 'plan' | 'other' | undefined {
  if (PHASE.test(heading)) return 'plan'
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

function itemIn(line: string): Item | undefined {
  const [, indent = '', mark = '', written, rest = ''] = ITEM.exec(line) ?? []
  if (written === undefined) return undefined
  // Bold type may have opened before the number.
  const text = rest.split('**').length % 2 === 0 ? rest.replace('**', '') : rest
  const isTitle = /#|step/i.test(mark)
  return {written: Number(written), shift: 0, indent: indent.length, isTitle, line: text, details: []}
}

/** Whether an item is one of the small steps that the item before it is made of. */
function isPartOf(last: Item, item: Item, lead: string): boolean {
  return (last.isTitle && !item.isTitle) || (item.indent > last.indent + 1 && topicOf(lead) !== 'plan')
}

/** Whether a list goes on although its count starts again: in its next phase, or with "1." for every item. */
function goesOn(list: List, last: Item, item: Item, lead: string): boolean {
  if (PHASE.test(lead)) return PHASE.test(list.lead) && !FIRST_PHASE.test(lead)
  return lead === '' && last.written === 1 && item.written === 1 && !QUESTION.test(item.line)
}

function listsIn(reply: string): List[] {
  const lists: List[] = []
  let [lead, section] = ['', '']
  let open: List | undefined
  let isFenced = false
  /** Whether the lines now belong to the last item. */
  let isWithinItem = false
  const text = NUMBERED_PLAN_HEADING.test(reply) ? reply.replace(/^(#+ +)\d+\. /gm, '$1') : reply
  for (const line of text.split(/\r?\n/)) {
    const last = open?.items.at(-1)
    const isCode = isFenced || FENCE.test(line)
    if (FENCE.test(line)) isFenced = !isFenced
    const item = isCode ? undefined : itemIn(line)
    if (item && !(isWithinItem && last && isPartOf(last, item, lead))) {
      const restarts = last !== undefined && item.written <= last.written
      const phase = [lead, section].find((heading) => PHASE.test(heading))
      if (!open || !last || (restarts && !goesOn(open, last, item, phase ?? lead))) {
        open = {lead: phase ?? (topicOf(lead) ? lead : section), items: []}
        lists.push(open)
      } else item.shift = last.shift + (restarts ? last.written - item.written + 1 : 0)
      open.items.push(item)
      ;[lead, section, isWithinItem] = ['', '', true]
    } else if (item || isCode || /^(\s|[-*] |$)/.test(line)) {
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
  return items.map(({written, shift, line, details}, index) => {
    const named = AFTER.exec(line)?.[1]
    const previous = items[index - 1]
    const before = previous ? [previous.written + previous.shift] : []
    const text = line.replace(RISK, '').replace(AFTER, '').trim()
    return {
      number: written + shift,
      text,
      risk: RISKS.find((risk) => risk === RISK.exec(line)?.[1]?.toLowerCase()) ?? 'unrated',
      // A step that does not say is safest after the one before it.
      after: named === undefined ? before : numbersIn(named).map((number) => number + (number < written ? shift : 0)),
      status: 'pending',
      commands: namedCommands([text, ...details].join('\n')),
    }
  })
}

export const isRated = (steps: readonly Step[]): boolean => steps.some(({risk}) => risk !== 'unrated')

function candidateOf(list: List): Candidate | undefined {
  const steps = stepsOf(list)
  const topic = topicOf(list.lead)
  const isOrdered = list.items.some(({line}) => AFTER.test(line))
  const isQuestions = steps.filter(({text}) => QUESTION.test(text)).length * 2 > steps.length
  // Only a sentence, and not a heading, can name another topic in passing.
  const isOther = topic === 'other' && !(isOrdered && list.lead.split(' ').length > 4)
  if (isQuestions || isOther) return undefined
  if (isOrdered) return {steps, form: FORMS.formal}
  return {steps, form: topic === 'plan' ? FORMS.formal : isRated(steps) ? FORMS.rated : FORMS.bare}
}

/** The list that is most plainly a plan, and the last of equals. Questions, risks and findings are never one. */
export function planIn(reply: string): Candidate | undefined {
  const weight = ({form, steps}: Candidate): number => form + (isRated(steps) ? 0.5 : 0)
  const lists = listsIn(reply)
  return (lists.length > 0 ? lists : listsIn(IN_MARKDOWN_FENCE.exec(reply)?.[1] ?? ''))
    .flatMap((list) => candidateOf(list) ?? [])
    .sort((a, b) => weight(a) - weight(b))
    .at(-1)
}
