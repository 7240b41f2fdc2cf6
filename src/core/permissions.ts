import type {Workspace} from './host.js'
import type {JsonObject} from './json.js'
import type {Effect} from './tool-data.js'

/** From strictest to loosest. */
export const MODES = ['plan', 'default', 'acceptEdits', 'workspace', 'bypassPermissions'] as const
export type Mode = (typeof MODES)[number]
export type Decision = 'allow' | 'ask' | 'deny'

/** The verdict on one part of a call, such as one command of a shell line. */
export interface Segment {
  text: string
  decision: Decision
  reason: string
  tier?: string
  rule?: string
  /** The file or flag that the rule came from. */
  source?: string
}

export interface Verdict extends Omit<Segment, 'text' | 'tier'> {
  segments: Segment[]
  /** The narrowest allow rules that would let the call through; empty when no rule can. */
  suggestions: string[]
  /** When the call is not allowed: what the mode does allow, in words. */
  modeAllows?: string
}

export interface GateCall {
  tool: string
  input: JsonObject
  effects: readonly Effect[]
}

/** A deny rule from frontmatter, and the file that it is in. */
export interface TurnDenial {
  rule: string
  source: string
}

/** What holds for one call beyond the run's own rules. */
export interface CallRules {
  /** A PreToolUse hook said allow, or the user dragged the file in, which counts as an allow rule and no more. */
  hookAllowed?: boolean
  /** Allow rules for this turn only, from frontmatter. */
  preApproved?: readonly string[]
  /** Deny rules for this turn only. The list grows when the model loads a skill that has some. */
  denied?: readonly TurnDenial[]
  /** The loosest mode that this agent may use, whatever the run's mode is. */
  ceiling?: Mode
}

export interface Denial {
  tool: string
  callId: string
  input: JsonObject
  reason: string
  suggestions: string[]
}

/** What a feature opens to the model in every mode. Deny and ask rules still hold. */
export interface Admission {
  /** The user's own check, as `--verify` gives it. */
  command?: string
  isSavedOutput?(path: string): boolean
}

/** What the gate needs of a tool to say whether it is worth offering. */
export interface OfferedTool {
  name: string
  server?: string
  effects(input: JsonObject, workspace: Workspace): Effect[]
}

/** The permissions of the current run. It follows changes to the settings and the roots. */
export interface Gate {
  mode: Mode
  /** False for a tool that the flags or a bare deny rule hide from the model. */
  offers(tool: string): boolean
  /** False for a tool that would be denied whatever its input. What a hook will answer cannot be known beforehand. */
  mayAllow(tool: OfferedTool, scope: CallRules | undefined, hooksMayAllow: boolean): boolean
  /** What the model is told about the mode. */
  describe(scope?: CallRules): string
  admit(admission: Admission): void
  /**
   * Runs the call that was judged last, so that the files which appear meanwhile count as made by this run. Rejects if
   * its verdict rested on a checkpoint that has failed.
   */
  watch<Result>(run: () => Promise<Result>): Promise<Result>
  judge(call: GateCall, scope?: CallRules): Promise<Verdict>
  /** False for a file that a deny rule, an ask rule or the credential guard covers. */
  mayRead(path: string, scope?: CallRules): boolean
  /** Stores the rules of an "always" answer in the project's local settings. */
  remember(rules: readonly string[]): Promise<void>
}

export function stricterMode(mode: Mode, ceiling: Mode | undefined): Mode {
  return ceiling !== undefined && MODES.indexOf(ceiling) < MODES.indexOf(mode) ? ceiling : mode
}
