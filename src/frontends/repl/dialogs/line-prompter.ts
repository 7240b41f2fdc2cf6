import type {Prompter} from './prompter.js'

/** Asks with numbered lines, for a terminal that cannot move its cursor. An empty line declines. */
export function linePrompter(show: (text: string) => void, readLine: () => Promise<string | undefined>): Prompter {
  return {
    async pick(text, choices, {multiple} = {}) {
      const rows = choices.map(
        ({label, description}, at) => `${at + 1}) ${label}${description ? `: ${description}` : ''}`,
      )
      show([text, ...rows].join('\n'))
      for (;;) {
        show(`Type ${multiple ? 'numbers' : 'a number'} from 1 to ${choices.length}, or nothing to cancel.`)
        const positions = (await readLine())?.match(/[^\s,]+/g)?.map((word) => Number(word) - 1)
        if (!positions || (positions.every((at) => choices[at]) && (multiple || positions.length === 1)))
          return positions
      }
    },
    async type(text, {secret, initial} = {}) {
      if (initial) show(`Type nothing for: ${initial}`)
      show(secret ? `${text} (this terminal shows what you type)` : text)
      const typed = (await readLine())?.trim()
      return typed === '' ? (initial ?? '') : typed
    },
  }
}
