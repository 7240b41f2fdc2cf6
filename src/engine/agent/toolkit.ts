import type {Channel} from '../../core/events.js'
import type {Extension} from '../../core/extension.js'
import type {ToolCall} from '../../core/messages.js'
import type {Tool} from '../../core/tool.js'
import type {CallResult, Pipeline} from './pipeline.js'

interface Assembled {
  tools: readonly Tool[]
  pipeline: Pipeline
}

type Assemble = (signal?: AbortSignal) => Promise<Assembled>

const changesOf = (extensions: readonly Extension[]): number =>
  extensions.reduce((sum, extension) => sum + (extension.toolChanges?.() ?? 0), 0)

/** An agent's tools through a turn. They are put together again when a server announces others. */
export class Toolkit {
  private isUntold = false

  static async open(extensions: readonly Extension[], assemble: Assemble, signal?: AbortSignal): Promise<Toolkit> {
    const changes = changesOf(extensions)
    return new Toolkit(extensions, assemble, changes, await assemble(signal))
  }

  private constructor(
    private readonly extensions: readonly Extension[],
    private readonly assemble: Assemble,
    private changes: number,
    private current: Assembled,
  ) {}

  get tools(): readonly Tool[] {
    return this.current.tools
  }

  isConcurrent(call: ToolCall): boolean {
    return this.current.pipeline.isConcurrent(call)
  }

  async run(call: ToolCall, channel: Channel): Promise<CallResult> {
    await this.refresh(channel.signal)
    return this.current.pipeline.run(call, channel)
  }

  /** Whether the tools may differ from those that the model was last told of. */
  async hasChanged(signal: AbortSignal): Promise<boolean> {
    await this.refresh(signal)
    const {isUntold} = this
    this.isUntold = false
    return isUntold
  }

  private async refresh(signal: AbortSignal): Promise<void> {
    const changes = changesOf(this.extensions)
    if (changes === this.changes) return
    this.current = await this.assemble(signal)
    this.changes = changes
    this.isUntold = true
  }
}
