const PAUSES = [
  /\bsleep[ (]+(?!0(?![.\d]))[\d.$"]/,
  // As a program or a subcommand, and not as a word that is searched for.
  /(^|[;&|(\n])\s*(?!\s|(git )?grep |rg |echo )([\w./-]+ +){0,4}(\S*\/)?(wait|watch)(-on|-for-it(\.sh)?)?(\s|$)/,
  /--(wait|watch)(?![\w-]|[= ]false)/,
]

/** Whether a command line pauses on purpose, as a poll does. `sleep 0` is no pause. */
export function isWaitCommand(command: string): boolean {
  return PAUSES.some((pause) => pause.test(command))
}
