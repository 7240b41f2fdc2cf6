import {COMPACTIONS} from '../../core/entries.js'
import {OVERVIEW} from '../../core/extension.js'
import type {ToolState} from '../../core/tool.js'
import type {Feature} from '../../engine/registry.js'
import {overviewOf} from './overview.js'

/** Tells each agent where it is with its first message, so that it need not spend its first turns looking around. */
export const orientation: Feature = {
  name: 'orientation',
  join(conversation) {
    const told = new WeakMap<ToolState, {occasion: string; text: Promise<string | undefined>}>()
    return {
      async facts(state) {
        // The agent knows of its own changes, so it is told again only in a new folder or after a compaction.
        const occasion = `${state.get(COMPACTIONS)} ${conversation.project.workspace.cwd}`
        if (told.get(state)?.occasion !== occasion) told.set(state, {occasion, text: overviewOf(conversation)})
        return {[OVERVIEW]: await told.get(state)?.text}
      },
    }
  },
}
