import fs from 'node:fs'
import path from 'node:path'
import {Args, Command, Flags, type Interfaces} from '@oclif/core'
import type {Choice, Conversation, Prompt, SlashOptions} from 'cc-agent/plugin'
import {Repository} from '../changes.js'
import {askForFindings} from '../review/ask.js'
import {describeFinding, FINDINGS_FORM, type Finding, isAtLeast, placeFindings, SEVERITIES} from '../review/findings.js'
import {type LeftOut, MAX_PART_CHARACTERS, MAX_PARTS, partsOf} from '../review/parts.js'
import {parsePatch} from '../review/patch.js'
import {PullRequest} from '../review/pull-request.js'
import {sarifOf} from '../review/sarif.js'
import {oneCommit, type Subject, sinceBase, targetOf, usualSubject} from '../review/subject.js'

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

const PROSE_FORM =
  'List the findings, the gravest first, each with its file and line, what goes wrong, and the fix. If there are none, say so.'
const MAX_NAMED = 200

type ReviewFlags = Interfaces.InferredFlags<typeof Review.flags>

const describeLeftOut = (leftOut: readonly LeftOut[]): string[] =>
  leftOut.length === 0
    ? []
    : [
        [
          `Not reviewed (${leftOut.length}):`,
          ...leftOut.slice(0, MAX_NAMED).map(({path, reason}) => `${path}: ${reason}`),
        ].join('\n  '),
      ]

function failureOf(
  least: ReviewFlags['fail-on'],
  findings: readonly Finding[],
  leftOut: readonly LeftOut[],
): string | undefined {
  if (least === undefined) return undefined
  const grave = findings.filter((finding) => isAtLeast(finding, least)).length
  if (grave > 0)
    return `The review fails, with ${grave} finding${grave === 1 ? '' : 's'} of severity ${least} or above.`
  return leftOut.length > 0 ? 'The review fails, since part of the change was not reviewed.' : undefined
}

export default class Review extends Command {
  static override description = 'Have the agent review the uncommitted changes, a branch, a commit or a pull request'
  static override examples = [
    'cc agent -p "/review high --security"',
    'cc agent -p "/review --base main --fail-on high --sarif review.sarif"',
    'cc review low error handling | cc agent -p',
  ]
  static override strict = false
  static override args = {
    focus: Args.string({description: 'low, medium or high, then what to look at most', ignoreStdin: true}),
  }
  static override flags = {
    security: Flags.boolean({description: 'Look only at security', exclusive: ['simplify']}),
    simplify: Flags.boolean({description: 'Look only for what could be simpler'}),
    fix: Flags.boolean({description: 'Fix what is found'}),
    base: Flags.string({
      description: 'Review what this branch adds to REF',
      helpValue: 'REF',
      exclusive: ['commit', 'pr'],
    }),
    commit: Flags.string({description: 'Review one commit', helpValue: 'SHA', exclusive: ['pr']}),
    pr: Flags.string({description: 'Review a pull request, by its number or URL', helpValue: 'N'}),
    'fail-on': Flags.option({options: SEVERITIES, description: 'Fail on a finding of this severity or above'})(),
    sarif: Flags.string({description: 'Write the findings as SARIF 2.1.0', helpValue: 'FILE'}),
    post: Flags.boolean({description: 'Post the new findings as one review of the pull request'}),
  }
  static slash: SlashOptions = {
    kind: 'prompt',
    category: 'Git',
    argumentHint: '[low|medium|high] [--base REF|--commit SHA|--pr N] [--security|--simplify] [--fix] [focus]',
    complete: true,
  }
  declare cc?: Conversation

  static complete(words: string[]): Choice[] {
    return words.length === 1 ? [...DEPTHS.keys()].map((value) => ({value})) : []
  }

  async run(): Promise<Prompt | undefined> {
    const {cc} = this
    const {argv, flags} = await this.parse(Review)
    const needsData = flags['fail-on'] !== undefined || flags.sarif !== undefined || flags.post === true
    if (needsData && !cc) this.error('--fail-on, --sarif and --post need a model. Run: cc agent -p "/review …"')
    const repository = await Repository.open(cc)
    const pull =
      flags.pr !== undefined || flags.post ? await PullRequest.find(flags.pr, repository.root, cc) : undefined
    const subject = await this.subjectOf(flags, repository, pull)
    const isReadable = (file: string): boolean => cc?.mayRead(path.join(repository.root, file)) ?? true
    const files = subject.files.filter((file) => isReadable(file.path) && isReadable(file.oldPath))
    const withheld = subject.files
      .filter((file) => !files.includes(file))
      .map(({path}) => ({path, reason: 'kept from the model by the read rules'}))
    // A token is about four characters, and most of the window is left for reading around the change.
    const size = Math.min(MAX_PART_CHARACTERS, (await cc?.contextWindow()) ?? Number.POSITIVE_INFINITY)
    const {parts, leftOut: unsent} = partsOf(files, size, cc ? MAX_PARTS : 1)
    const leftOut = [...subject.leftOut, ...withheld, ...unsent]
    const isProse = !cc || (cc.attended && !needsData && parts.length === 1)
    const prompts = parts.map((part, index) => {
      const which = parts.length > 1 ? `part ${index + 1} of ${parts.length} of ${subject.name}` : subject.name
      const diff = `<diff>\n${[part.trimEnd(), ...describeLeftOut(leftOut)].join('\n\n')}\n</diff>`
      return [...this.instructions(which, argv as string[], flags), isProse ? PROSE_FORM : FINDINGS_FORM, diff].join(
        '\n\n',
      )
    })
    const nothing =
      leftOut.length === 0 && subject.name === 'the uncommitted changes'
        ? 'There are no uncommitted changes to review.'
        : `Nothing was reviewed in ${subject.name}.`
    if (isProse || !cc) {
      for (const text of prompts[0] ? (cc ? describeLeftOut(leftOut) : []) : [nothing, ...describeLeftOut(leftOut)])
        this.log(text)
      return prompts[0] === undefined ? undefined : {text: prompts[0], readOnly: !flags.fix}
    }

    const answer = await askForFindings(cc, prompts, {readOnly: !flags.fix, insists: needsData})
    const {findings, outside} = placeFindings(answer.findings, files, repository.root)
    const isAllProse = answer.replies.length > 0 && answer.replies.length === prompts.length
    if (needsData && answer.replies.length > 0)
      leftOut.push({path: subject.name, reason: 'the model gave no findings as data'})
    const none = outside.length > 0 ? 'No findings in the diff.' : 'No findings.'
    const report = [
      ...findings.map(describeFinding),
      ...answer.replies,
      ...(findings.length + answer.replies.length === 0 ? [prompts.length > 0 ? none : nothing] : []),
      ...(outside.length > 0
        ? ['Not on a line of the diff, and so not counted:', ...outside.map(describeFinding)]
        : []),
      ...describeLeftOut(leftOut),
    ]
    const data = {
      findings,
      ...(outside.length > 0 && {outside_diff: outside}),
      ...(leftOut.length > 0 && {left_out: leftOut}),
    }
    let failure = failureOf(flags['fail-on'], findings, leftOut)
    // An empty pull request means a wrong checkout, as under pull_request_target.
    const expectsChange = pull || targetOf(cc.env) || (cc.env.CI && !flags.base && !flags.commit)
    if (flags['fail-on'] && expectsChange && subject.files.length === 0)
      failure ??= 'The review fails, since it found no change. Check out the branch to review, or give --base or --pr.'
    if (needsData && isAllProse) failure ??= 'The model gave no findings as data. Try again, or try another model.'
    // The findings were paid for, so they are reported even if they cannot be delivered.
    try {
      if (flags.sarif !== undefined) this.writeSarif(path.resolve(cc.cwd, flags.sarif), sarifOf(findings, leftOut))
      if (flags.post && pull)
        report.push(`New findings posted to ${pull.url}: ${await pull.post(findings, files, leftOut)}.`)
    } catch (error) {
      failure = [failure, `The findings were not delivered. ${(error as Error).message}`].filter(Boolean).join('\n')
    }
    this.log(report.join('\n\n'))
    cc.conclude({data: isAllProse ? undefined : data, failure})
    return undefined
  }

  private async subjectOf(flags: ReviewFlags, repository: Repository, pull: PullRequest | undefined): Promise<Subject> {
    if (flags.base !== undefined) return sinceBase(repository, flags.base)
    if (flags.commit !== undefined) return oneCommit(repository, flags.commit)
    if (!pull) return usualSubject(repository, this.cc)
    const isCheckedOut = (await repository.git(['rev-list', '--parents', '-1', '--ignore-missing', 'HEAD'])).includes(
      pull.head,
    )
    const note = isCheckedOut ? '' : ' (the checkout may hold other versions of its files)'
    return {name: `${pull.url}${note}`, files: parsePatch(await pull.diff()), leftOut: []}
  }

  private instructions(which: string, words: string[], {security, simplify, fix}: ReviewFlags): string[] {
    const depth = DEPTHS.get(String(words[0]).toLowerCase())
    const focus = words.slice(depth ? 1 : 0).join(' ')
    return [
      `Review ${which}, below. ${depth ?? DEPTHS.get('medium')}`,
      AIMS[security ? 'security' : simplify ? 'simplify' : 'faults'],
      ...(focus ? [`Look most closely at: ${focus}`] : []),
      fix
        ? 'Make the fixes too, and check them. Do not commit.'
        : 'The findings are your whole answer; change nothing.',
    ]
  }

  private writeSarif(file: string, log: object): void {
    fs.mkdirSync(path.dirname(file), {recursive: true})
    fs.writeFileSync(file, `${JSON.stringify(log, null, 2)}\n`)
  }
}
