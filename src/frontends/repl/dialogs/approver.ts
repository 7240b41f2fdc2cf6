import type {Approval, ApprovalRequest, Approver, Choice, Question} from '../../../core/approver.js'
import {oneLine} from '../../../core/text.js'
import type {Conversation} from '../../../engine/conversation.js'
import {displayPath, isInside} from '../../../platform/paths.js'
import {chop} from '../terminal/width.js'
import {clean} from '../view/clean.js'
import {diffView} from '../view/diff.js'
import {firstRows, hang, type Look, textRows} from '../view/rows.js'
import type {Scrollback} from '../view/scrollback.js'
import {prefixPatternOf} from './prefix-rule.js'
import type {Converse, Prompter} from './prompter.js'

const MAX_PREVIEW_LINES = 2000

export interface ApproverParts {
  converse: Converse
  scrollback: Scrollback
  look: Look
  conversation: Pick<Conversation, 'mode' | 'setMode' | 'project'>
  /** Ends the turn, when an approval is dismissed. */
  stop(): void
}

/** All that would run or change, and why it needs a yes. A command is never shortened. */
function previewRows({call, effects, change, verdict}: ApprovalRequest, look: Look, cwd: string): string[] {
  const {theme, width} = look
  const title = `${theme.caution('?')} ${theme.bold(clean(oneLine(call.name)))}`
  const verbatim = (text: string): string[] =>
    clean(text)
      .split('\n')
      .flatMap((line) => chop(line, width - 4))
  const reason = hang(
    '  ',
    textRows(
      verdict.reason.replace(/^./, (first) => first.toUpperCase()),
      width - 2,
    ).map(theme.dim),
  )
  if (change) {
    const {counts, rows} = diffView(change, look, MAX_PREVIEW_LINES)
    return [`${title} ${clean(displayPath(change.path, cwd))}  ${counts}`, ...rows, ...reason]
  }
  const details = effects.flatMap((effect) => {
    if (effect.kind === 'exec') return hang(theme.dim('$ '), verbatim(effect.command).map(theme.accent))
    return 'path' in effect
      ? verbatim(displayPath(effect.path, cwd))
      : effect.kind === 'fetch'
        ? verbatim(effect.url)
        : []
  })
  const input = (): string[] => firstRows(verbatim(JSON.stringify(call.input, null, 2)), MAX_PREVIEW_LINES, theme)
  return [title, ...hang('  ', details.length > 0 ? details : input()), ...reason]
}

interface Option extends Choice {
  /** Undefined if the user leaves the question that follows. */
  take(prompter: Prompter): Approval | Promise<Approval | undefined>
}

/** A command's exact rule gives way to a pattern that the user may edit. Other rules are saved as they are. */
async function editedRules(rules: readonly string[], prompter: Prompter): Promise<Approval | undefined> {
  const edited: string[] = []
  for (const rule of rules) {
    const initial = prefixPatternOf(rule)
    const pattern = initial && (await prompter.type('Always allow commands that match:', {initial}))
    if (initial && !pattern) return undefined
    edited.push(pattern ? `Bash(${pattern})` : rule)
  }
  return {answer: 'always', rules: edited}
}

function optionsFor({verdict, effects}: ApprovalRequest, conversation: ApproverParts['conversation']): Option[] {
  const {suggestions} = verdict
  const patterns = suggestions.flatMap((rule) => prefixPatternOf(rule) ?? [])
  const isInRoots = (file: string): boolean => conversation.project.workspace.roots.some((root) => isInside(root, file))
  const isPlainEdit = effects.length > 0 && effects.every((effect) => effect.kind === 'write' && isInRoots(effect.path))
  const options: (Option | false)[] = [
    {label: 'Yes, once', take: () => ({answer: 'once'})},
    isPlainEdit &&
      suggestions.length > 0 &&
      conversation.mode === 'default' && {
        label: 'Yes, and accept edits for this session',
        take() {
          conversation.setMode('acceptEdits')
          return {answer: 'once'}
        },
      },
    suggestions.length > 0 && {
      label: `Yes, always: ${suggestions.join(', ')}`,
      description: 'Saved in .claude/settings.local.json',
      take: () => ({answer: 'always'}),
    },
    patterns.length > 0 && {
      label: `Yes, for all like it: ${patterns.join(', ')}`,
      description: 'You can edit the rule before it is saved',
      take: (prompter) => editedRules(suggestions, prompter),
    },
    {
      label: 'No, and say why',
      async take(prompter) {
        const reason = await prompter.type('What should it do instead?')
        return reason === undefined ? undefined : {answer: 'no', reason: reason || undefined}
      },
    },
  ]
  return options.filter((option) => option !== false)
}

async function decide(options: Option[], prompter: Prompter): Promise<Approval | undefined> {
  const [picked = -1] = (await prompter.pick('Allow this?', options)) ?? []
  return options[picked]?.take(prompter)
}

async function answer(question: Question, prompter: Prompter): Promise<string[]> {
  const {text, choices, allowOther, secret} = question
  const typed = async (): Promise<string[]> => [(await prompter.type(text, {secret})) ?? ''].filter(Boolean)
  if (!choices?.length) return typed()
  const picked =
    (await prompter.pick(text, allowOther ? [...choices, {label: 'Something else…'}] : choices, question)) ?? []
  const labels = picked.flatMap((position) => choices[position]?.label ?? [])
  return picked.includes(choices.length) ? [...labels, ...(await typed())] : labels
}

export function createApprover({converse, scrollback, look, stop, conversation}: ApproverParts): Approver {
  return {
    async approve(request, signal) {
      const show = (): void => {
        scrollback.block(() => previewRows(request, look, scrollback.cwd))
        scrollback.previewed.add(request.call.id)
      }
      const approval = await converse(signal, (prompter) => decide(optionsFor(request, conversation), prompter), show)
      if (approval?.answer === 'no' && approval.reason) scrollback.notice(`You said: ${approval.reason}`)
      if (!approval) stop()
      return approval ?? {answer: 'no'}
    },
    ask: (question, signal) => converse(signal, (prompter) => answer(question, prompter)),
  }
}
