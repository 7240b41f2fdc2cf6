import type {Project} from '../../config/project.js'
import {COMPACTIONS} from '../../core/entries.js'
import {messageOf} from '../../core/errors.js'
import type {Facts} from '../../core/extension.js'
import {oncePerText} from '../../core/once.js'
import type {Effect, ToolState} from '../../core/tool.js'
import type {Conversation} from '../../engine/conversation.js'
import {statOf} from '../../platform/files.js'
import {loadMemory, memoryOffBy, sectionOf} from './chain.js'
import {notesFile, readNotes} from './notes.js'
import {readProfile} from './profile.js'
import type {NoteIndex} from './recall.js'
import type {SubfolderParts} from './subfolders.js'

/** The keys in `ToolState` of the objective that /task set, and of the `# notes` typed in this conversation. */
export const TASK = 'task'
export const NEW_INSTRUCTIONS = 'newInstructions'

const PREAMBLE = 'The user wrote these instructions for you. Follow them; where they disagree, the later file wins.'

/** What an agent remembers: memory files in its system prompt, the profile and task as facts, and recalled notes. */
export class Memory {
  private readonly warnOnce = oncePerText((text) => this.warn(text))
  private indexed: {stamp: string; index: NoteIndex} | undefined

  constructor(
    private readonly project: Project,
    private readonly mayRead: (path: string) => boolean,
    private readonly warn: (text: string) => void,
  ) {}

  system(): string | undefined {
    const {files, problems} = loadMemory(this.project, this.mayRead)
    for (const problem of problems) this.warnOnce(problem)
    const sections = files.map((file) => sectionOf(file, this.project.workspace.cwd)).filter(Boolean)
    if (sections.length === 0) return undefined
    return ['<project-instructions>', PREAMBLE, ...sections, '</project-instructions>'].join('\n')
  }

  facts(state: ToolState): Facts {
    const task = state.get<string>(TASK)
    const added = state.get<string[]>(NEW_INSTRUCTIONS)
    const profile = this.profile()
    return {
      profile: profile && `About the user, in their own words:\n${profile}`,
      task: task && `The objective of this conversation, which every step should serve: ${task}`,
      'new instructions': added && `The user has added to the project's instructions:\n- ${added.join('\n- ')}`,
    }
  }

  async afterCompaction(state: ToolState): Promise<string | undefined> {
    if (state.get(COMPACTIONS) === undefined || memoryOffBy(this.project)) return undefined
    return (await import('./subfolders.js')).compactedInstructions(state, this.subfolderParts)
  }

  async afterCall(effects: readonly Effect[], state: ToolState): Promise<string | undefined> {
    if (memoryOffBy(this.project) || effects.length === 0) return undefined
    return (await import('./subfolders.js')).newInstructions(effects, state, this.subfolderParts)
  }

  async promptContext(prompt: string): Promise<string | undefined> {
    if (memoryOffBy(this.project) || !statOf(notesFile(this.project))) return undefined
    try {
      const lines = (await this.index()).recall(prompt).map(({category, text}) => `- ${category}: ${text}`)
      return lines.length > 0 ? `Notes of the user's that may bear on this:\n${lines.join('\n')}` : undefined
    } catch (error) {
      return this.warnOnce(messageOf(error))
    }
  }

  /** The index of the project's notes. It is built again when their file has changed, or on request. */
  async index({rebuild = false} = {}): Promise<NoteIndex> {
    const file = notesFile(this.project)
    const stats = statOf(file)
    const stamp = `${file} ${stats?.size} ${stats?.mtimeMs}`
    if (rebuild || this.indexed?.stamp !== stamp) {
      const {NoteIndex} = await import('./recall.js')
      this.indexed = {stamp, index: new NoteIndex(readNotes(file))}
    }
    return this.indexed.index
  }

  private get subfolderParts(): SubfolderParts {
    return {project: this.project, mayRead: this.mayRead, warn: this.warnOnce}
  }

  private profile(): string | undefined {
    try {
      return memoryOffBy(this.project) ? undefined : readProfile(this.project.host.places)
    } catch (error) {
      return this.warnOnce(messageOf(error))
    }
  }
}

export function memoryOf(conversation: Conversation): Memory {
  return new Memory(conversation.project, (path) => conversation.mayRead(path), conversation.warn)
}
