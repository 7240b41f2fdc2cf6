const MAX_YAML_LENGTH = 100_000

/** The mapping that YAML reads, with every scalar as text. Undefined when it refuses, or would have to guess. */
export function readYaml(text: string): Map<unknown, unknown> | undefined {
  if (text.length > MAX_YAML_LENGTH) return undefined
  // Not import(), since definitions are read synchronously. The build keeps the package in a piece of its own.
  const {parseDocument} = require('yaml') as typeof import('yaml')
  try {
    const document = parseDocument(text, {schema: 'failsafe', merge: true, uniqueKeys: false, prettyErrors: false})
    if (document.errors.length > 0 || document.warnings.length > 0) return undefined
    const value: unknown = document.toJS({mapAsMap: true})
    return value instanceof Map ? value : undefined
  } catch {
    // An alias names no anchor, as in `paths: *.ts`, or the nesting is too deep.
    return undefined
  }
}
