import type {ShellSide, ShellSideOptions} from '../engine/commands/index.js'
import {ProgressLine} from '../frontends/headless/progress-line.js'
import {Stopper} from '../frontends/headless/stopper.js'
import {say} from '../frontends/headless/trace.js'

export function shellSide({timeoutMs, level}: ShellSideOptions): ShellSide {
  // A batch, a merge or a loop is no session that --continue could go on with.
  const stopper = new Stopper(timeoutMs, '')
  const line = new ProgressLine(level)
  return {
    channel: {signal: stopper.signal, approver: undefined, emit: (event) => line.event(event)},
    print: (text) => line.above(() => process.stdout.write(`${text}\n`)),
    say,
    write: (text, stream) => void process[stream].write(text),
    clearProgress: () => line.show(''),
    isOutputClosed: () => stopper.pipeClosed,
    exitCode: (otherwise) => stopper.exitCode(otherwise),
  }
}
