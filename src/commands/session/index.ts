import SessionList from './list.js'

export default class Session extends SessionList {
  static override description = 'List, show, export, search, resume and delete sessions'
  static override examples = ['cc session', 'cc session search "login timeout"']
}
