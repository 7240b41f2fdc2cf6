import type {Conversation} from 'cc-agent/plugin'
import {FINDINGS_FORM, type Finding, findingsIn} from './findings.js'

/** `replies` are the model's own words where it gave no findings as data. */
export async function askForFindings(
  cc: Conversation,
  prompts: readonly string[],
  {readOnly, insists}: {readOnly: boolean; insists: boolean},
): Promise<{findings: Finding[]; replies: string[]}> {
  const answer: {findings: Finding[]; replies: string[]} = {findings: [], replies: []}
  // Several parts would not fit in one conversation.
  const separate = prompts.length > 1
  for (const [index, text] of prompts.entries()) {
    if (separate) cc.progress(`Reviewing part ${index + 1} of ${prompts.length}`)
    const reply = await cc.prompt({text, readOnly, separate})
    let findings = findingsIn(reply)
    if (!findings && insists) {
      const again = `Give the findings of this review as data.\n\n<review>\n${reply}\n</review>\n\n${FINDINGS_FORM}`
      findings = reply.trim() ? findingsIn(await cc.prompt({text: again, readOnly: true})) : undefined
    }
    if (findings) answer.findings.push(...findings)
    else answer.replies.push(reply)
  }
  return answer
}
