/** A failure whose message says what happened and what to do next. It is shown without a stack trace. */
export class CcError extends Error {
  readonly exitCode: number = 1
}

/** Wrong flags or settings: nothing was run. */
export class UsageError extends CcError {
  override readonly exitCode: number = 2
}

/** What a later release stored is refused by name, and so left as it is. */
export function refuseNewerFormat(name: string, found: unknown, newest: number): void {
  if (Number(found) > newest)
    throw new UsageError(`${name} has format ${found}, and this cc reads up to ${newest}. Upgrade cc.`)
}

/** The `code` of a system error, such as ENOENT. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as {code?: unknown} | null | undefined)?.code
  return typeof code === 'string' ? code : undefined
}

const SYSTEM_ADVICE: Record<string, string> = {
  ENOSPC: 'Free some disk space and try again.',
  EDQUOT: 'Free some disk space and try again.',
  EFBIG: 'Raise the limit on file size (ulimit -f).',
  EROFS: 'That disk is read-only; use a writable folder.',
  EACCES: 'Check the permissions of that path.',
  EPERM: 'Check the permissions of that path.',
  EMFILE: 'Raise the limit on open files (ulimit -n).',
}

export function messageOf(error: unknown): string {
  if ((error as {syscall?: unknown} | null | undefined)?.syscall === 'uv_cwd')
    return 'The current folder no longer exists, or cannot be read. Change to another one.'
  const message = error instanceof Error ? error.message : String(error)
  const advice = SYSTEM_ADVICE[errorCode(error) ?? '']
  return advice ? `${message}. ${advice}` : message
}
