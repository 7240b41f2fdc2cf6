import {setTimeout as sleep} from 'node:timers/promises'
import {createCheckpointer} from '../../../src/engine/checkpoints/checkpointer.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {lastUndo, redo, undoCalls} from '../../../src/engine/checkpoints/undo.ts'
import {projectOf, sh} from './disk.mjs'

/** Lets the file system's clock move on, so that what exists now is provably older than the next call. */
export const settle = () => sleep(30)

/** An agent's run in a world, without a model: each method is one guarded call. */
export function runIn(world) {
  const checkpoints = createCheckpointer(projectOf(world), {checkpoint: true})
  checkpoints.startTurn({sessionId: 'session', entryId: 'turn', prompt: 'go'})
  const guard = (label, effect, work) => checkpoints.guard({label, effects: [effect], warn() {}}, async () => work())
  return {
    checkpoints,
    /** `meanwhile` happens after the command and before its call ends. */
    shell: (command, meanwhile) =>
      guard(`run_shell ${command}`, {kind: 'exec', command}, () => {
        sh(world, `{ ${command}\n} >/dev/null 2>&1 || true`)
        return meanwhile?.()
      }),
    write: (name, text) =>
      guard(`write_file ${name}`, {kind: 'write', path: world.path(name)}, () => world.write(name, text)),
    rollBack: () => checkpoints.undoRun(),
    undo: () => undoCalls(new Store(projectOf(world)), () => true, {label: 'undo', session: 'session'}),
    redo() {
      const store = new Store(projectOf(world))
      store.journal.load()
      return redo(store, lastUndo(store, 'session'))
    },
  }
}

/** All that an undo must put back in git. */
export function gitPictureOf(world) {
  const ask = (command) => sh(world, `${command} 2>&1 || true`).toString()
  return {
    head: ask('git rev-parse HEAD'),
    // A detached HEAD is shown by whatever name was typed for it.
    status: ask('git status').replace(/(?<=detached at ).*/, ''),
    index: ask('git ls-files --stage'),
    stash: ask('git stash list --format="%H %gs"'),
  }
}
