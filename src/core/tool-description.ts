import type {Workspace} from './host.js'
import type {JsonObject} from './json.js'
import type {DisplayTraits, Effect, ToolKind, ToolOutput, ToolSpec} from './tool.js'

/** What the pattern of a permission rule is matched against: a command line, a path, a URL, a query or a name. */
export type ToolFamily = 'command' | 'read' | 'edit' | 'fetch' | 'search' | 'agent' | 'skill'

/**
 * A job that the engine itself needs a tool for. It calls a `shell` with `{command, timeout}`,
 * a `file-reader` with `{file_path}`, and a `folder-lister` with `{path}`.
 */
export type ToolJob = 'shell' | 'file-reader' | 'folder-lister'

export interface RuleTraits {
  /**
   * Which rules that name this tool also hold for the rest of its family. By default, deny and ask rules with a
   * pattern do: a path that is closed to one tool is closed to its siblings, but a grant stays with the tool it names.
   */
  shared?: 'always' | 'with-pattern' | 'never'
  /** Completes the pattern of a rule that names this tool, as `git(push *)` stands for `git push *`. */
  expandPattern?(pattern: string): string
  /** An approval suggests the tool's bare name, because no pattern would match a second call. */
  suggestsName?: boolean
}

/** How hook scripts written for Claude Code see a call. Each part has a default that follows from the family. */
export interface HookShape<Input = JsonObject> {
  /** `tool_input`. `path` is the absolute path that the call works on, if any. */
  input?(input: Input, path: string | undefined): JsonObject
  /** Turns a hook's `updatedInput` back into the tool's own input. `shown` is what the hook was sent. */
  updatedInput?(updated: JsonObject, shown: JsonObject): JsonObject
  /** Fields of `tool_response`. Other tools under the same Claude Code name take them too. */
  response?(shown: JsonObject, output: ToolOutput): JsonObject
}

/** Where a call's paths start. */
export interface ToolScope {
  workspace: Workspace
  home: string
}

/** All that rules, hooks, dry runs, front ends, compaction and the docs know of a tool. It needs no conversation. */
export interface ToolDescription<Input = JsonObject> extends ToolSpec {
  /** Markdown for the table in docs/tools.md. The default is `description`. */
  summary?: string
  /** Puts the tool under that family's rules and hooks: a tool of `edit` is caught by all that names `Edit`. */
  family?: ToolFamily
  /** The name that hooks get as `tool_name`. The default is the family's, or else the tool's own. */
  claudeName?: string
  /** What `claudeName` used to be called. These stand for every tool under that name. */
  oldClaudeNames?: readonly string[]
  /** Further names for this tool alone, in rules, matchers and lists of tools. */
  aliases?: readonly string[]
  /** The argument that names the call's file, if that is not `file_path`. Compaction lists the edited ones. */
  fileArgument?: string
  /** The files of a call that names several. The input has not been checked. */
  files?(input: JsonObject): string[]
  /** The input of a dry run. Plain text fills its first field. The default is made from the required arguments. */
  sample?: JsonObject
  provides?: ToolJob
  /** It needs a person, so it is kept from unattended runs and from sub-agents. */
  needsUser?: boolean
  rules?: RuleTraits
  hooks?: HookShape<Input>
  display?: DisplayTraits<Input>
  effects(input: Input, scope: ToolScope): Effect[]
}

/** What a tool has from its family unless it says otherwise. */
export const FAMILIES: Readonly<Record<ToolFamily, {claudeName: string; kind: ToolKind}>> = {
  command: {claudeName: 'Bash', kind: 'execute'},
  read: {claudeName: 'Read', kind: 'read'},
  edit: {claudeName: 'Edit', kind: 'edit'},
  fetch: {claudeName: 'WebFetch', kind: 'fetch'},
  search: {claudeName: 'WebSearch', kind: 'search'},
  agent: {claudeName: 'Agent', kind: 'other'},
  skill: {claudeName: 'Skill', kind: 'other'},
}

export function claudeNameOf({name, family, claudeName}: ToolDescription): string {
  return claudeName ?? (family ? FAMILIES[family].claudeName : name)
}

export const fileArgumentOf = (tool: ToolDescription | undefined): string => tool?.fileArgument ?? 'file_path'
