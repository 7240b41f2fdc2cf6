import {Args, Command, Flags} from '@oclif/core'
import type {Choice, Conversation, Prompt, SlashOptions} from 'cc-agent/plugin'
import {Repository} from '../changes.js'

const DEPTHS = new Map([
  ['low', 'Be quick: judge the diff alone, and report only what is clearly wrong.'],
  ['medium', 'Read the code around each change, and report what you are fairly sure of.'],
  ['high', 'Be thorough: follow callers, tests and edge cases, and report doubts too, marked as such.'],
])

const AIMS = {
  faults: 'Look for logic errors, unhandled failures, security holes, needless slowness and missing tests.',
  security:
    'Look only at security: injection, missing authorisation, leaked secrets, and unsafe input, paths or crypto.',
  simplify:
    'Look only for what could be simpler: duplication, dead code, needless layers, and helpers that exist already.',
}

export default class Review extends Command {
  static override description = 'Have the agent review the uncommitted changes'
  static override examples = ['cc agent -p "/review high --security"', 'cc review low error handling | cc agent -p']
  static override strict = false
  static override args = {
    focus: Args.string({description: 'low, medium or high, then what to look at most', ignoreStdin: true}),
  }
  static override flags = {
    security: Flags.boolean({description: 'Look only at security', exclusive: ['simplify']}),
    simplify: Flags.boolean({description: 'Look only for what could be simpler'}),
    fix: Flags.boolean({description: 'Fix what is found'}),
  }
  static slash: SlashOptions = {
    kind: 'prompt',
    category: 'Git',
    argumentHint: '[low|medium|high] [--security|--simplify] [--fix] [focus]',
    complete: true,
  }
  declare cc?: Conversation

  static complete(words: string[]): Choice[] {
    return words.length === 1 ? [...DEPTHS.keys()].map((value) => ({value})) : []
  }

  async run(): Promise<Prompt | undefined> {
    const {argv, flags} = await this.parse(Review)
    const depth = DEPTHS.get(String(argv[0]).toLowerCase())
    const focus = argv.slice(depth ? 1 : 0).join(' ')
    const diff = await (await Repository.open(this.cc)).diff()
    if (diff === '') return void this.log('There are no uncommitted changes to review.')
    const parts = [
      `Review the uncommitted changes below. ${depth ?? DEPTHS.get('medium')}`,
      AIMS[flags.security ? 'security' : flags.simplify ? 'simplify' : 'faults'],
      focus && `Look most closely at: ${focus}`,
      'List the findings, the gravest first, each with its file and line, what goes wrong, and the fix. If there are none, say so.',
      flags.fix
        ? 'Then make those fixes, and check them. Do not commit.'
        : 'The findings are your whole answer; change nothing.',
      `<diff>\n${diff}\n</diff>`,
    ]
    return {text: parts.filter(Boolean).join('\n\n'), readOnly: !flags.fix}
  }
}
