// What Claude Code, Codex, pi and their like call our tools and arguments. Case, `_` and `-` do not count.
import {isJsonObject, isTextList, type JsonObject} from '../../../core/json.js'
import {inFolder} from '../../../core/shell.js'
import {shellQuote} from '../../../core/text.js'

export interface Dialect {
  names?: string
  /** For each argument, its other names. One that is not in the schema is for `adapt`. */
  arguments?: Record<string, string>
  /** Translates what a new name alone does not, and may hand the call to another tool. */
  adapt?(input: JsonObject, call: {written: string; cwd: string}): {name?: string; input: JsonObject}
}

const FILE = 'path file filename absolute_path target_file'
const FOLDER = 'dir directory folder dir_path file_path target_directory'
const OLD = 'old_text old_str old search find'
const NEW = 'new_text new_str new replace replacement'
const PATCH_COMMAND = /^\s*apply_?patch\s*<<-?\s*(['"]?)(\w+)\1\r?\n(.*)\n\s*\2\s*$/s
/** No command is given less than a second on purpose: pi counts in seconds. */
const LEAST_MILLISECONDS = 1000
const FILE_TYPES: Readonly<Record<string, string>> = {
  js: 'js,jsx,mjs,cjs,vue',
  ts: 'ts,tsx,mts,cts',
  py: 'py,pyi',
  python: 'py,pyi',
  rust: 'rs',
  ruby: 'rb',
  c: 'c,h',
  cpp: 'cpp,cc,cxx,hpp,hh,h',
  csharp: 'cs',
  kotlin: 'kt,kts',
  markdown: 'md,markdown',
  yaml: 'yaml,yml',
  javascript: 'js,jsx,mjs,cjs',
  typescript: 'ts,tsx,mts,cts',
}

const isOn = (value: unknown): boolean => value === true || value === 'true'

/** Codex sends a program and its arguments, most often `bash -lc LINE`. */
function lineOf(words: string[]): string {
  const [program = '', flag = '', line] = words
  if (words.length === 1) return program
  const isLine = words.length === 3 && /^(\/(usr\/)?bin\/)?(ba|z)?sh$/.test(program) && /^-l?c$/.test(flag)
  return isLine && line !== undefined ? line : words.map(shellQuote).join(' ')
}

const adaptShell: Dialect['adapt'] = ({workdir, ...input}, {written, cwd}) => {
  const words = isTextList(input.command) ? input.command : undefined
  const command = words ? lineOf(words) : input.command
  if (typeof command !== 'string' || typeof (workdir ?? '') !== 'string') return {input: {...input, workdir}}
  const folder = [undefined, null, '', '.', cwd].includes(workdir as string) ? undefined : String(workdir)
  const patch = words?.length === 2 && words[0] === 'apply_patch' ? words[1] : PATCH_COMMAND.exec(command)?.[3]
  if (patch !== undefined) return {name: 'apply_patch', input: {input: patch, workdir: folder}}
  const seconds = written === 'bash' && Number(input.timeout) < LEAST_MILLISECONDS ? Number(input.timeout) : 0
  const timeout = seconds ? seconds * 1000 : input.timeout
  return {input: {...input, timeout, command: folder ? inFolder(folder, command) : command}}
}

const adaptRead: Dialect['adapt'] = ({end_line, view_range, ...input}) => {
  const [first = input.offset, last = end_line] = Array.isArray(view_range) ? view_range : []
  const limit = Number(last) > 0 ? Number(last) - Math.max(1, Number(first ?? 1)) + 1 : input.limit
  return {input: {...input, offset: first, limit}}
}

const adaptSearch: Dialect['adapt'] = (given) => {
  const {output_mode, type, literal, before, after, case_sensitive, line_numbers, ...input} = given
  // To Claude Code, a limit of 0 is no limit.
  if (Number(input.limit) === 0) input.limit = undefined
  if (output_mode === 'files_with_matches') input.files_only = true
  else if (output_mode === 'count') input.count = true
  else if (output_mode !== 'content') input.output_mode = output_mode
  if (typeof type === 'string' && /^\w+$/.test(type) && !input.glob)
    input.glob = Object.hasOwn(FILE_TYPES, type) ? `*.{${FILE_TYPES[type]},${type}}` : `*.${type}`
  else input.type = type
  if (isOn(literal) && typeof input.pattern === 'string')
    input.pattern = input.pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  if (before ?? after) input.context = Math.max(...[before, after, input.context].map((lines) => Number(lines ?? 0)))
  if (case_sensitive === false || case_sensitive === 'false') input.ignore_case = true
  return {input}
}

const adaptQuestion: Dialect['adapt'] = ({questions, ...rest}) => {
  const [only] = Array.isArray(questions) && questions.length === 1 ? questions : []
  const {header, multiSelect, id, ...input}: JsonObject = isJsonObject(only) ? {...only, ...rest} : {...rest, questions}
  const labelOf = (option: unknown): unknown => (isJsonObject(option) ? option.label : option)
  const options = Array.isArray(input.options) ? input.options.map(labelOf) : input.options
  return {input: {multiple: multiSelect, ...input, options}}
}

/** By our tool's name. */
export const DIALECTS: Readonly<Record<string, Dialect>> = {
  read_file: {
    names: 'read view cat open_file view_file view_image',
    arguments: {file_path: FILE, offset: 'start_line line_start', limit: 'max_lines num_lines', end_line: 'line_end'},
    adapt: adaptRead,
  },
  write_file: {names: 'write create_file', arguments: {file_path: FILE, content: 'contents text file_text'}},
  edit_file: {
    names: 'edit replace str_replace',
    arguments: {file_path: FILE, old_string: OLD, new_string: NEW, replace_all: ''},
    adapt: (input) => ({name: input.edits === undefined ? undefined : 'multi_edit', input}),
  },
  multi_edit: {
    arguments: {file_path: FILE, old_string: OLD, new_string: NEW},
    adapt: (input) => ({name: input.edits === undefined ? 'edit_file' : undefined, input}),
  },
  apply_patch: {
    arguments: {input: 'patch patch_text diff content command', workdir: 'cwd'},
    adapt({workdir, ...input}) {
      if (typeof workdir !== 'string' || typeof input.input !== 'string') return {input: {...input, workdir}}
      const relative = /^(\*\*\* (?:(?:Add|Update|Delete) File|Move to): +)(?![/~ ])/gm
      return {input: {...input, input: input.input.replace(relative, (header) => `${header}${workdir}/`)}}
    },
  },
  delete_file: {names: 'delete remove_file', arguments: {file_path: FILE}},
  notebook_edit: {arguments: {notebook_path: `file_path ${FILE}`, new_source: 'source content'}},
  list_dir: {names: 'ls list_directory list_files', arguments: {path: FOLDER}},
  search_files: {
    names: 'grep grep_files grep_search rg search_file_content',
    arguments: {
      pattern: 'query regex',
      path: FOLDER,
      glob: 'include file_pattern',
      ignore_case: 'i case_insensitive',
      context: 'C context_lines',
      limit: 'head_limit max_results',
      before: 'B',
      after: 'A',
      line_numbers: 'n',
      literal: 'F fixed_strings',
      output_mode: '',
      case_sensitive: '',
    },
    adapt: adaptSearch,
  },
  find_files: {names: 'glob find', arguments: {pattern: 'glob glob_pattern', path: FOLDER, limit: 'head_limit'}},
  run_shell: {
    names:
      'bash shell shell_command exec_command local_shell container.exec run_command run_shell_command execute_bash',
    arguments: {
      command: 'cmd',
      timeout: 'timeout_ms',
      run_in_background: 'background is_background',
      workdir: 'cwd dir directory working_directory working_dir',
    },
    adapt: adaptShell,
  },
  check_shell: {
    names: 'bash_output task_output kill_shell kill_bash task_stop',
    arguments: {id: 'bash_id shell_id task_id', wait: 'timeout'},
    adapt({block, ...input}, {written}) {
      if (/kill|stop/i.test(written)) return {input: {...input, kill: true}}
      return {input: block === undefined ? input : {...input, wait: isOn(block) ? (input.wait ?? 30_000) : 0}}
    },
  },
  git: {
    arguments: {args: 'arguments command'},
    // A line may hold quotes, which only the shell can read.
    adapt: ({args, ...rest}) =>
      typeof args === 'string' && !args.trimStart().startsWith('[')
        ? {name: 'run_shell', input: {...rest, command: `git ${args.replace(/^\s*git\s+/, '')}`}}
        : {input: {...rest, args}},
  },
  run_code: {arguments: {language: 'lang', code: 'script source'}},
  todo_write: {
    names: 'update_plan',
    arguments: {todos: 'plan tasks items', content: 'step task text title'},
  },
  ask_user_question: {names: 'ask_user request_user_input', arguments: {options: 'choices'}, adapt: adaptQuestion},
  spawn_sub_agent: {names: 'agent task', arguments: {prompt: 'task message', subagent_type: 'agent_type'}},
  run_skill: {names: 'skill', arguments: {name: 'skill command', args: 'arguments'}},
  web_fetch: {names: 'fetch'},
  web_search: {arguments: {query: 'q search_term'}},
  list_mcp_resources: {names: 'list_mcp_resources_tool'},
  read_mcp_resource: {names: 'read_mcp_resource_tool'},
}

/** Other words for the values of an enum. */
export const SYNONYMS: Readonly<Record<string, string>> = {
  python: 'python3 py',
  node: 'javascript js nodejs',
  bash: 'sh shell',
  completed: 'done complete',
  pending: 'todo not_started',
}

/** Arguments in which a model explains a call. They ask for nothing. */
export const REMARKS: readonly string[] = ['description', 'explanation', 'justification', 'activeForm']

/** Other agents' arguments that cannot change what a call does to files. They are named, but stop no call. */
export const HARMLESS: readonly string[] = [
  'yield_time_ms',
  'max_output_tokens',
  'login',
  'tty',
  'prefix_rule',
  'sandbox_permissions',
  'with_escalated_permissions',
  'dangerouslyDisableSandbox',
]
