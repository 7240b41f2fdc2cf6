// What the editor gets from other programs: a draft written in $EDITOR, and an image from the clipboard.
import {spawn} from 'node:child_process'
import {once} from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import {CcError} from '../../../core/errors.js'
import type {Env} from '../../../core/host.js'
import {readUserFile} from '../../../platform/files.js'
import {runProcess} from '../../../platform/process.js'

const PASTE_TIMEOUT_MS = 5000

function scratchFile(name: string): string {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cc-draft-')))
  process.setMaxListeners(process.getMaxListeners() + 1)
  process.once('exit', () => fs.rmSync(folder, {recursive: true, force: true}))
  return path.join(folder, name)
}

/** The caller has given up the terminal. As for git, the variable is a shell line, such as `code --wait`. */
export async function editOutside(text: string, env: Env, cwd: string): Promise<string> {
  const editor = env.VISUAL || env.EDITOR || 'vi'
  const file = scratchFile('message.md')
  fs.writeFileSync(file, text)
  const [code] = await once(spawn('sh', ['-c', `${editor} "$1"`, 'sh', file], {cwd, env, stdio: 'inherit'}), 'exit')
  if (code !== 0) throw new CcError(`${editor} did not end well, so your draft is as it was. Check $EDITOR.`)
  return (readUserFile(file) ?? '').replace(/\r\n?/g, '\n').trimEnd()
}

function readersOf(env: Env): string[][] {
  return [
    ...(process.platform === 'darwin' ? [['osascript', '-e', 'the clipboard as «class PNGf»']] : []),
    ['wl-paste', '--type', 'image/png'],
    ['xclip', '-selection', 'clipboard', '-t', 'image/png', '-o'],
  ].filter(() => !env.SSH_TTY || env.DISPLAY)
}

/** Saves the clipboard's image, and resolves with its file. */
export async function saveClipboardImage(env: Env): Promise<string> {
  for (const [program = '', ...args] of readersOf(env)) {
    const result = await runProcess(program, args, {cwd: '/', env, timeoutMs: PASTE_TIMEOUT_MS}).catch(() => undefined)
    if (result?.code !== 0) continue
    // AppleScript prints the bytes in hexadecimal.
    const bytes =
      program === 'osascript' ? Buffer.from(result.stdout.toString().replace(/^«data PNGf/, ''), 'hex') : result.stdout
    if (bytes.toString('latin1', 1, 4) !== 'PNG') continue
    const file = scratchFile('clipboard.png')
    fs.writeFileSync(file, bytes)
    return file
  }
  throw new CcError('There is no image on the clipboard, or no wl-paste or xclip to read it. Drag the file in instead.')
}
