/** Claude Code's name for each of our tools that has a counterpart, or that hooks should see as one. */
const CLAUDE_NAMES: Readonly<Record<string, string>> = {
  run_shell: 'Bash',
  git: 'Bash',
  run_code: 'Bash',
  check_shell: 'BashOutput',
  read_file: 'Read',
  list_dir: 'Read',
  write_file: 'Write',
  edit_file: 'Edit',
  delete_file: 'Edit',
  notebook_edit: 'NotebookEdit',
  search_files: 'Grep',
  find_files: 'Glob',
  web_fetch: 'WebFetch',
  web_search: 'WebSearch',
  spawn_sub_agent: 'Agent',
  todo_write: 'TodoWrite',
  run_skill: 'Skill',
  ask_user_question: 'AskUserQuestion',
  list_mcp_resources: 'ListMcpResourcesTool',
  read_mcp_resource: 'ReadMcpResourceTool',
}

/** Names from older Claude Code files. */
const OLD_NAMES: Readonly<Record<string, string>> = {multiedit: 'edit', task: 'agent', ls: 'list_dir'}

export const BUILT_IN_TOOL_NAMES: readonly string[] = [...Object.keys(CLAUDE_NAMES), 'list_skills', 'search_sessions']

export function claudeNameOf(tool: string): string {
  return Object.hasOwn(CLAUDE_NAMES, tool) ? (CLAUDE_NAMES[tool] as string) : tool
}

/** Whether a name that a user wrote, ours or Claude Code's in any letter case, stands for this tool. */
export function namesTool(written: string, tool: string): boolean {
  const lower = written.toLowerCase()
  const name = Object.hasOwn(OLD_NAMES, lower) ? (OLD_NAMES[lower] as string) : lower
  const own = tool.toLowerCase()
  if (name === own || name === claudeNameOf(tool).toLowerCase()) return true
  if (name.endsWith('*')) return own.startsWith(name.slice(0, -1))
  return name.startsWith('mcp__') && own.startsWith(`${name}__`)
}

/** Splits `Read, Bash(git add *) Edit` at commas and spaces outside parentheses. */
export function splitToolList(text: string): string[] {
  const entries = ['']
  let depth = 0
  for (const character of text) {
    if (character === '(') depth++
    else if (character === ')') depth = Math.max(0, depth - 1)
    if (depth === 0 && /[\s,]/.test(character)) entries.push('')
    else entries[entries.length - 1] += character
  }
  return entries.filter(Boolean)
}
