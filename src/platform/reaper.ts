import {spawn} from 'node:child_process'
import type {Socket} from 'node:net'

/**
 * Keeps the last line of its input, a list of process groups, and acts when the input ends.
 * `ps` finds the descendants that have moved to groups of their own; slim containers have only /proc.
 */
const SCRIPT = `
while read -r line; do groups=$line; done
if [ -n "$groups" ]; then
  moved=$({ ps -A -o pid= -o ppid= -o pgid= || sed 's/ (.*) . / /' /proc/[0-9]*/stat; } | awk -v ours=" $groups " '
    { parent[$1] = $2; group[$1] = $3 }
    END { for (p in group) { depth = 0
      for (q = p; q + 0 > 1 && depth++ < 1000; q = parent[q])
        if (index(ours, " " group[q] " ")) { if (group[p] > 1 && !said[group[p]]++) print group[p]; break } } }')
  signal() { none=1; for group in $groups $moved; do kill -s "$1" -- "-$group" && none=0; done; return $none; }
  signal TERM
  for attempt in 1 2 3 4 5 6 7 8 9 10; do signal 0 || break; sleep 0.05; done
  signal KILL
fi
[ -z "$1" ] || rm -rf -- "$1"
`

/**
 * Ends process trees, and removes a folder, when it is closed or when this process dies, even by `kill -9`:
 * it is a shell that waits for a pipe from us to close.
 */
export class Reaper {
  private readonly groups = new Set<number>()
  private readonly child
  private readonly ended: Promise<unknown>

  constructor(folder = '') {
    this.child = spawn('/bin/sh', ['-c', SCRIPT, 'cc-reaper', folder], {
      cwd: '/',
      env: {PATH: `/usr/bin:/bin:${process.env.PATH}`},
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    })
    this.ended = new Promise((resolve) => this.child.on('exit', resolve).on('error', resolve))
    this.child.unref()
    ;(this.child.stdin as Socket).on('error', () => {}).unref()
  }

  /** `group` is the id of a child that was started detached. */
  watch(group: number): void {
    this.groups.add(group)
    this.tell()
  }

  /** Call this once a group is empty, since its id may then be given to a stranger. */
  forget(group: number): void {
    if (this.groups.delete(group)) this.tell()
  }

  async close(): Promise<void> {
    this.child.ref()
    this.child.stdin.end()
    await this.ended
  }

  private tell(): void {
    if (this.child.stdin.writable) this.child.stdin.write(`${[...this.groups].join(' ')}\n`)
  }
}

/** Asks a detached child and all its descendants to end, and kills what is left after half a second. */
export async function endTree(group: number): Promise<void> {
  const reaper = new Reaper()
  reaper.watch(group)
  return reaper.close()
}
