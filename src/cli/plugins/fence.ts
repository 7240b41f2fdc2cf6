import {AsyncLocalStorage} from 'node:async_hooks'

/** Where the output and the stray errors of one piece of plugin code go. */
export interface Sink {
  write(text: string, stream: 'stdout' | 'stderr'): void
  /** An error from a timer, or a promise that nothing awaits. */
  fail(error: unknown): void
}

const STORAGE = Symbol.for('cc-agent.fence')
type Storage = AsyncLocalStorage<Sink | undefined>

/** Gives a property another value behind the fence. A value set there, as oclif's spinner sets `write`, stays there. */
function shadow<Owner>(owner: Owner, key: keyof Owner, storage: Storage, initial: unknown): void {
  let outside: unknown = owner[key]
  const inside = new WeakMap<Sink, unknown>()
  Object.defineProperty(owner, key, {
    configurable: true,
    get() {
      const sink = storage.getStore()
      return sink ? (inside.get(sink) ?? initial) : outside
    },
    set(value: unknown) {
      const sink = storage.getStore()
      if (sink) inside.set(sink, value)
      else outside = value
    },
  })
}

function divert(name: 'stdout' | 'stderr', storage: Storage): void {
  const stream = process[name]
  shadow(stream, 'isTTY', storage, false)
  shadow(stream, 'write', storage, (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const sink = storage.getStore()
    storage.run(undefined, () => sink?.write(Buffer.from(chunk).toString(), name))
    const done = rest.at(-1)
    if (typeof done === 'function') process.nextTick(done)
    return true
  })
}

/** Never undone: what a plugin started can outlive its command. */
function install(): Storage {
  const storage: Storage = new AsyncLocalStorage()
  divert('stdout', storage)
  divert('stderr', storage)
  const exit = process.exit.bind(process)
  process.exit = (code) => {
    if (!storage.getStore()) return exit(code ?? process.exitCode)
    const status = Number(code ?? process.exitCode ?? 0)
    throw Object.assign(new Error(`it called process.exit(${status})`), {code: 'EEXIT', oclif: {exit: status}})
  }
  const emit = process.emit.bind(process) as (...parameters: unknown[]) => boolean
  process.emit = ((event: string, ...parameters: unknown[]): boolean => {
    const sink = storage.getStore()
    if (!sink) return emit(event, ...parameters)
    // Our own listeners, such as those of `exit`, stay outside the fence.
    return storage.run(undefined, () => {
      if (event !== 'uncaughtException' && event !== 'unhandledRejection') return emit(event, ...parameters)
      sink.fail(parameters[0])
      return true
    })
  }) as typeof process.emit
  return storage
}

/** There is one process to guard, so its one storage is kept on it. */
function storageOf(): Storage {
  const holder = process as {[STORAGE]?: Storage}
  holder[STORAGE] ??= install()
  return holder[STORAGE]
}

/** Keeps `work`, and all that it starts, off the terminal and from ending the process. It is no sandbox. */
export function fenced<Result>(sink: Sink, work: () => Result): Result {
  return storageOf().run(sink, work)
}

/** Runs our own code on a plugin's behalf. */
export function unfenced<Result>(work: () => Result): Result {
  return storageOf().run(undefined, work)
}

/** Runs plugin code that has no business printing, such as its import, and gives up on it after `limitMs`. */
export function quietly<Result>(limitMs: number, work: () => Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout
  return new Promise<Result>((resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`it did not answer within ${limitMs / 1000} s`)), limitMs)
    fenced({write: () => {}, fail: reject}, work).then(resolve, reject)
  }).finally(() => clearTimeout(timer))
}
