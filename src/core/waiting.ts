/** Whether a command line pauses on purpose, as a poll does. `sleep 0` is no pause. */
export function isWaitCommand(command: string): boolean {
  return /\bsleep[ (]+(?!0(?![.\d]))[\d.$"]|\b(wait|watch)(-on|-for-it)?\s|--(wait|watch)\b/.test(command)
}
