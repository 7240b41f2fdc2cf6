import StatuslinePreview from './preview.js'

export default class Statusline extends StatuslinePreview {
  static override description = "Try the command behind the REPL's own status line"
  static override examples = ['cc statusline', 'cc statusline preview --json']
}
