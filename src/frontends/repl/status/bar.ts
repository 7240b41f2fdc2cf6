import {STATUS_LINE} from '../../../config/repl-preferences.js'
import type {Mode} from '../../../core/permissions.js'
import {formatUsd} from '../../../core/usage.js'
import type {Conversation} from '../../../engine/conversation.js'
import {shellsOf} from '../../../features/shell/index.js'
import {fit, padTo, widthOf, withoutStyle} from '../terminal/width.js'
import {clean} from '../view/clean.js'
import type {Look} from '../view/rows.js'
import type {Paint, Theme} from '../view/theme.js'

const NEARLY_FULL_PERCENT = 70

const thousands = (tokens: number): string =>
  tokens < 1e6 ? `${Math.round(tokens / 1e3)}k` : `${+(tokens / 1e6).toFixed(1)}M`

function paintOf(mode: Mode, theme: Theme): Paint {
  return {
    plan: theme.accent,
    default: theme.dim,
    acceptEdits: theme.caution,
    workspace: theme.caution,
    bypassPermissions: theme.bad,
  }[mode]
}

/** The rows under the editor: mode, model, context and cost, then the user's own line. */
export class StatusBar {
  private window?: {choice: unknown; tokens: number}
  private ownLine = ''
  private updating?: AbortController

  constructor(
    private readonly conversation: Conversation,
    private readonly look: Look,
    private readonly onChange: () => void,
  ) {}

  /** Asks for what cannot be known while drawing. Nothing waits for it, and a failure only hides the user's line. */
  update(): void {
    this.stop()
    this.updating = new AbortController()
    const {signal} = this.updating
    void this.refresh(signal)
      .catch(() => '')
      .then((line) => {
        if (signal.aborted) return
        this.ownLine = line
        this.onChange()
      })
  }

  stop(): void {
    this.updating?.abort()
  }

  /** `hint` goes at the right, if there is room. */
  rows(hint: string, isNeeded: boolean): string[] {
    const {theme, width} = this.look
    const {mode, models, session, budget} = this.conversation
    const percent = this.window && Math.round((100 * session.branch.contextTokens) / this.window.tokens)
    const paintContext = (percent ?? 0) >= NEARLY_FULL_PERCENT ? theme.caution : theme.dim
    const unpriced = budget.unpricedModels.size > 0
    const cost = unpriced && budget.costUsd === 0 ? 'unpriced' : formatUsd(budget.costUsd) + (unpriced ? '+' : '')
    const {length} = this.conversation.use(shellsOf).running()
    const tasks = length > 0 ? theme.accent(`${length} in background`) : ''
    const row = (model: string, ofWindow: string): string => {
      const context = percent === undefined ? '' : paintContext(`${percent}%${ofWindow}`)
      const parts = [paintOf(mode, theme)(mode), theme.dim(model), context, theme.dim(cost), tasks]
      return `  ${parts.filter(Boolean).join(theme.dim(' · '))}`
    }
    const model = clean(models.choice.model)
    const full = row(model, ` of ${thousands(this.window?.tokens ?? 0)}`)
    // A needed hint is worth more than the model's name.
    const beside = [full, row(model.replace(/^claude-/, ''), ''), ...(isNeeded ? [row('', '')] : [])].find(
      (left) => width - widthOf(left) - widthOf(hint) >= 2,
    )
    const short = (): string => {
      const room = width - widthOf(row('', '')) - 3
      return row(room < 4 ? '' : fit(model.replace(/^claude-/, ''), room), '')
    }
    const own = this.ownLine && `  ${theme.hasColour ? this.ownLine : withoutStyle(this.ownLine)}`
    const first =
      beside && hint ? padTo(beside, width - widthOf(hint)) + theme.dim(hint) : widthOf(full) <= width ? full : short()
    return own ? [first, own] : [first]
  }

  private async refresh(signal: AbortSignal): Promise<string> {
    const {conversation} = this
    const {project, models} = conversation
    const {choice} = models
    if (this.window?.choice !== choice) {
      this.window = {choice, tokens: await models.contextWindow()}
      this.onChange()
    }
    if (!project.settings.find(STATUS_LINE)) return ''
    const {runStatusCommand, statusCommandOf, statusPayload} = await import('./command.js')
    const command = statusCommandOf(project)
    return command
      ? runStatusCommand(
          command,
          statusPayload(project, choice.model, this.window.tokens, conversation),
          project,
          signal,
        )
      : ''
  }
}
