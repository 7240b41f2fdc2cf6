export interface Directive {
  /** In lower case. */
  verb: string
  argument: string
}

/** The last `[[topic:verb argument]]` in a text: how a model or a script steers a workflow. */
export function lastDirective(text: string, topic: string): Directive | undefined {
  const pattern = new RegExp(`\\[\\[ *${topic} *: *([a-z]+)([^\\]\\n]{0,500})\\]\\]`, 'gi')
  const [, verb, argument = ''] = [...text.matchAll(pattern)].at(-1) ?? []
  return verb === undefined ? undefined : {verb: verb.toLowerCase(), argument: argument.replace(/^\s*:/, '').trim()}
}
