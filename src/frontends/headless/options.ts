import type {OutputOptions} from './output.js'
import type {UnattendedOptions} from './unattended.js'

export interface HeadlessOptions extends UnattendedOptions {
  output: OutputOptions
  prompt: string | undefined
  /** `wait`: for stdin to end, however long it takes. `messages`: it holds a conversation. */
  stdin: 'if-ready' | 'wait' | 'messages'
  /** Whether the program on stdin answers approvals. */
  asksProgram?: boolean
  /** Whether that program may switch to bypassPermissions. */
  mayBypass?: boolean
  /** Whether each message that it sends is printed again. */
  replaysMessages?: boolean
}
