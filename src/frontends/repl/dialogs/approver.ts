import type {Approval, ApprovalRequest, Approver, Question} from '../../../core/approver.js'
import {oneLine} from '../../../core/text.js'
import {displayPath} from '../../../platform/paths.js'
import {chop} from '../terminal/width.js'
import {clean} from '../view/clean.js'
import {diffView} from '../view/diff.js'
import {firstRows, hang, type Look, textRows} from '../view/rows.js'
import type {Scrollback} from '../view/scrollback.js'
import type {Converse, Prompter} from './prompter.js'

const MAX_PREVIEW_LINES = 2000

export interface ApproverParts {
  converse: Converse
  scrollback: Scrollback
  look: Look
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

async function decide({verdict: {suggestions}}: ApprovalRequest, prompter: Prompter): Promise<Approval | undefined> {
  const always = {label: `Yes, always: ${suggestions.join(', ')}`, description: 'Saved in .claude/settings.local.json'}
  const choices = [{label: 'Yes, once'}, ...(suggestions.length > 0 ? [always] : []), {label: 'No, and say why'}]
  const [picked] = (await prompter.pick('Allow this?', choices)) ?? []
  if (picked === undefined) return undefined
  if (picked < choices.length - 1) return {answer: picked === 0 ? 'once' : 'always'}
  const reason = await prompter.type('What should it do instead?')
  return reason === undefined ? undefined : {answer: 'no', reason: reason || undefined}
}

async function answer({text, choices, multiple, allowOther, secret}: Question, prompter: Prompter): Promise<string[]> {
  const typed = async (): Promise<string[]> => [(await prompter.type(text, secret)) ?? ''].filter(Boolean)
  if (!choices?.length) return typed()
  const picked =
    (await prompter.pick(text, allowOther ? [...choices, {label: 'Something else…'}] : choices, multiple)) ?? []
  const labels = picked.flatMap((position) => choices[position]?.label ?? [])
  return picked.includes(choices.length) ? [...labels, ...(await typed())] : labels
}

export function createApprover({converse, scrollback, look, stop}: ApproverParts): Approver {
  return {
    async approve(request, signal) {
      const show = (): void => {
        scrollback.block(previewRows(request, look, scrollback.cwd))
        scrollback.previewed.add(request.call.id)
      }
      const approval = await converse(signal, (prompter) => decide(request, prompter), show)
      if (approval?.answer === 'no' && approval.reason) scrollback.notice(`You said: ${approval.reason}`)
      if (!approval) stop()
      return approval ?? {answer: 'no'}
    },
    ask: (question, signal) => converse(signal, (prompter) => answer(question, prompter)),
  }
}
