import HookList from './list.js'

export default class Hook extends HookList {
  static override description = 'List the lifecycle hooks, or try them on an event'
  static override examples = ['cc hook', 'cc hook test PreToolUse Bash "git push" --run']
  static slash = {name: 'hooks', argumentHint: '[test <event> <tool> [input] [--run]]'}
}
