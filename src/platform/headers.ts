type Pairs = Iterable<readonly [string, string]> | Record<string, string | string[] | undefined>

/**
 * The part of the web's `Headers` that the model SDKs use. The build gives it to them in place of the global,
 * whose first use loads all of Node's fetch and costs more than the rest of a request.
 */
export class Headers {
  private readonly values = new Map<string, string>()

  constructor(pairs: Pairs = []) {
    for (const [name, value] of Symbol.iterator in pairs ? pairs : Object.entries(pairs))
      for (const one of [value ?? []].flat()) this.append(name, one)
  }

  get(name: string): string | null {
    return this.values.get(name.toLowerCase()) ?? null
  }

  has(name: string): boolean {
    return this.values.has(name.toLowerCase())
  }

  set(name: string, value: string): void {
    this.values.set(name.toLowerCase(), String(value).trim())
  }

  append(name: string, value: string): void {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value)
  }

  delete(name: string): void {
    this.values.delete(name.toLowerCase())
  }

  entries(): IterableIterator<[string, string]> {
    return this.values.entries()
  }

  [Symbol.iterator](): IterableIterator<[string, string]> {
    return this.entries()
  }
}
