import path from 'node:path'
import type {Project} from '../../config/project.js'
import {UsageError} from '../../core/errors.js'
import type {Extension} from '../../core/extension.js'
import {inMainWorkTree} from '../../platform/git.js'
import {folderKey} from '../../platform/paths.js'
import {StoredFile} from '../../platform/stored.js'

const GOALS_FORMAT = 1
export const NOTES_SHOWN = 3
export const MAX_GOAL_TEXT_LENGTH = 2000
export const GOAL_STATUSES = ['active', 'paused', 'done', 'abandoned'] as const
/** The key in `ToolState` of the goal that a conversation works toward: an id, or null for none. */
export const BOUND_GOAL = 'goal'

export interface Goal {
  id: string
  objective: string
  status: (typeof GOAL_STATUSES)[number]
  /** From 0 to 100. */
  progress: number
  keyResults: {text: string; done: boolean}[]
  notes: {time: string; by: 'user' | 'model'; text: string}[]
  createdAt: string
  updatedAt: string
}

export interface GoalChange {
  objective?: string
  status?: Goal['status']
  progress?: number
  addKeyResults?: string[]
  /** Numbers of key results, from 1. */
  done?: number[]
  undone?: number[]
  note?: Pick<Goal['notes'][number], 'by' | 'text'>
}

function checked(text: string): string {
  if (text.trim() !== '' && text.length <= MAX_GOAL_TEXT_LENGTH) return text.trim()
  throw new UsageError(`A goal's texts have 1 to ${MAX_GOAL_TEXT_LENGTH} characters, not ${text.trim().length}.`)
}

function apply(goal: Goal, change: GoalChange): void {
  const {objective = goal.objective, status = goal.status, addKeyResults = [], done = [], undone = [], note} = change
  const {keyResults} = goal
  keyResults.push(...addKeyResults.map((text) => ({text: checked(text), done: false})))
  for (const number of [...done, ...undone]) {
    const keyResult = keyResults[number - 1]
    if (!keyResult) throw new UsageError(`${goal.id} has no key result ${number}. See "cc goal show ${goal.id}".`)
    keyResult.done = done.includes(number)
  }
  const recounted = addKeyResults.length + done.length + undone.length > 0
  const share = Math.round((100 * keyResults.filter((result) => result.done).length) / keyResults.length)
  const progress = change.progress ?? (recounted ? share : goal.progress)
  const updatedAt = new Date().toISOString()
  if (note) goal.notes.push({time: updatedAt, by: note.by, text: checked(note.text)})
  Object.assign(goal, {objective: checked(objective), status, progress, updatedAt})
}

/** The goals of one project, shared by its worktrees. Every change reads and writes under a lock. */
export class Goals {
  private readonly stored: StoredFile

  constructor({host, workspace}: Project) {
    const project = inMainWorkTree(workspace.projectRoot, workspace.gitRoot)
    this.stored = new StoredFile(path.join(host.places.ccHome, 'goals', `${folderKey(project)}.json`), GOALS_FORMAT)
  }

  /** Oldest first. */
  list(): Goal[] {
    return this.stored.readOrRefuse<{goals: Goal[]}>(({goals}) => Array.isArray(goals))?.goals ?? []
  }

  /** Without an id, the newest active goal. */
  find(id?: string, goals = this.list()): Goal {
    const goal =
      id === undefined
        ? goals.findLast(({status}) => status === 'active')
        : goals.find((candidate) => [id.toLowerCase(), `goal-${id}`].includes(candidate.id))
    if (goal) return goal
    throw new UsageError(
      id === undefined
        ? 'This project has no active goal. Set one with: cc goal set "…"'
        : `This project has no goal "${id}". See "cc goal list --all".`,
    )
  }

  /** A goal that may be worked toward. */
  findActive(id?: string): Goal {
    const goal = this.find(id)
    if (goal.status === 'active') return goal
    throw new UsageError(`${goal.id} is ${goal.status}. Reopen it with: cc goal update ${goal.id} --status active`)
  }

  create(objective: string, keyResults: string[]): Promise<Goal> {
    return this.edit((goals) => {
      const now = new Date().toISOString()
      const blank = {progress: 0, keyResults: [], notes: [], createdAt: now, updatedAt: now}
      const goal: Goal = {id: `goal-${goals.length + 1}`, objective, status: 'active', ...blank}
      apply(goal, {addKeyResults: keyResults})
      goals.push(goal)
      return goal
    })
  }

  update(id: string | undefined, change: GoalChange): Promise<Goal> {
    return this.edit((goals) => {
      const goal = this.find(id, goals)
      apply(goal, change)
      return goal
    })
  }

  private edit(change: (goals: Goal[]) => Goal): Promise<Goal> {
    return this.stored.locked(() => {
      const goals = this.list()
      const goal = change(goals)
      this.stored.save({goals})
      return goal
    })
  }
}

export function describeGoal({id, objective, status, progress, keyResults, notes}: Goal, shown = notes.length): string {
  return [
    `${id} (${status}, ${progress}%): ${objective}`,
    ...keyResults.map(({text, done}, index) => `  ${index + 1}. [${done ? 'x' : ' '}] ${text}`),
    ...notes.slice(-shown).map(({time, by, text}) => `  ${time.slice(0, 10)} ${by}: ${text}`),
  ].join('\n')
}

/** Keeps the bound goal before the model, and tells it again whenever the goal changes. */
export function goalExtension(project: Project, warn: (text: string) => void): Extension {
  return {
    facts(state) {
      const id = state.get<string | null>(BOUND_GOAL)
      if (!id) return {}
      const goal = new Goals(project).list().find((candidate) => candidate.id === id)
      if (!goal) warn(`This conversation works toward ${id}, which this project does not have. Type "/goal clear".`)
      if (goal?.status !== 'active') return {}
      return {goal: `The standing goal. Prefer work that advances it.\n${describeGoal(goal, NOTES_SHOWN)}`}
    },
  }
}
