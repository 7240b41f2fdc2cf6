import {messageOf} from '../../core/errors.js'

export interface Finding {
  /** `fail` stops or breaks a run; `warn` leaves a feature out. */
  status: 'ok' | 'warn' | 'fail'
  detail: string
}

export type Check = Finding & {name: string}

export const ok = (detail: string): Finding => ({status: 'ok', detail})
export const warning = (detail: string): Finding => ({status: 'warn', detail})
export const failure = (detail: string): Finding => ({status: 'fail', detail})

/** A warning for each problem, or else that all is well. */
export const okUnless = (problems: string[], detail: string): Finding[] =>
  problems.length > 0 ? problems.map(warning) : [ok(detail)]

/** What a look throws is its finding, so that one fault hides no other. */
export async function check(
  name: string,
  look: () => Finding | Finding[] | Promise<Finding | Finding[]>,
): Promise<Check[]> {
  try {
    return [await look()].flat().map((finding) => ({name, ...finding}))
  } catch (error) {
    return [{name, ...failure(messageOf(error))}]
  }
}
