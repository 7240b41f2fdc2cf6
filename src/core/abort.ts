/** Waits for code that may ignore its signal, but no longer than until that aborts. */
export function unlessAborted<Value>(signal: AbortSignal, work: () => Value | PromiseLike<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const giveUp = (): void => reject(signal.reason)
    signal.addEventListener('abort', giveUp)
    void (async () => work())()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', giveUp))
  })
}
