import type {Project} from '../../config/project.js'
import type {Provider, Thinking} from '../../core/provider.js'
import type {ModelOptions} from '../../core/run-options.js'
import {chooseModel, type ModelChoice} from './choice.js'
import {keysFor, openProvider} from './open.js'
import {SHORTEST_REAL_KEY} from './secrets.js'

/** The provider and model of a run, which the user may change between prompts. */
export class Models {
  choice: ModelChoice
  provider: Provider
  /** Those of every provider that has been used. */
  readonly keys: string[]

  constructor(
    private readonly project: Project,
    public options: ModelOptions,
    public thinking: Thinking,
  ) {
    this.choice = chooseModel(project, options)
    this.provider = this.open(this.choice)
    this.keys = keysFor(this.choice, project)
  }

  /** Changes the model, or the provider, which leaves the other one's URL and model names behind. Stores nothing. */
  select(wanted: {provider?: string; model?: string}): void {
    const {fake, record} = this.options
    const sameProvider = wanted.provider === undefined || wanted.provider === this.choice.provider
    const options = sameProvider
      ? {...this.options, model: wanted.model ?? this.choice.model}
      : {fake, record, ...wanted}
    const choice = chooseModel(this.project, options)
    // A script keeps its place, and a recording its replies, for as long as the provider is kept.
    if (fake === undefined && choice.provider !== this.choice.provider) {
      this.provider = this.open(choice)
      this.keys.push(...keysFor(choice, this.project))
    }
    this.choice = choice
    this.options = options
  }

  contextWindow(): Promise<number> {
    return this.provider.contextWindow(this.choice.model)
  }

  private open(choice: ModelChoice): Provider {
    return openProvider(choice, this.project, (key) => key.length >= SHORTEST_REAL_KEY && this.keys.push(key))
  }
}
