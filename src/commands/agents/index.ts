import AgentsList from './list.js'

export default class Agents extends AgentsList {
  static override description = 'List, show, create and run sub-agents'
  static override examples = ['cc agents', 'cc agents show explorer']
  static slash = {category: 'Automation', argumentHint: '[show|new|run NAME]'}
}
