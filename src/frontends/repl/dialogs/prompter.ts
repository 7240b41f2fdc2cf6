import type {Choice, Question} from '../../../core/approver.js'
import type {Scrollback} from '../view/scrollback.js'

/** The two kinds of question that every dialog is made of. Undefined means that the person declined to answer. */
export interface Prompter {
  /** The positions of the chosen ones. */
  pick(text: string, choices: Choice[], how?: Pick<Question, 'multiple' | 'searchable'>): Promise<number[] | undefined>
  /** `initial` is there to be edited. */
  type(text: string, how?: {secret?: boolean; initial?: string}): Promise<string | undefined>
}

/** Holds a dialog, under what `introduce` prints. Rejects when the signal is aborted. */
export type Converse = <Answer>(
  signal: AbortSignal,
  dialog: (prompter: Prompter) => Promise<Answer>,
  introduce?: () => void,
) => Promise<Answer>

export interface Asking {
  converse: Converse
  scrollback: Scrollback
  signal: AbortSignal
}

/** Parallel tool calls may all have something to ask. */
export function oneAtATime(converse: Converse): Converse {
  let last: Promise<unknown> = Promise.resolve()
  return (signal, ...rest) => {
    const answer = last.then(() => {
      signal.throwIfAborted()
      return converse(signal, ...rest)
    })
    last = answer.catch(() => {})
    return answer
  }
}
