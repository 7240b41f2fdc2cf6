import {printable} from '../../core/text.js'
import type {Call} from '../../engine/commands/index.js'

/** A pipe or a file gets a patch as it is, so that `git apply` takes it. A person sees its control characters. */
export function reportWithPatch(call: Call<{json?: boolean}>, data: object, lines: (string | {patch: string})[]): void {
  const text = lines
    .map((line) => (typeof line === 'string' ? printable(line) : line.patch.replace(/\n$/, '')))
    .join('\n')
  if (call.flags.json || call.isTerminal || call.conversation) call.report(call.flags.json, data, () => text)
  else call.log(text)
}
