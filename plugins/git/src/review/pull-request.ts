import {createHash} from 'node:crypto'
import type {Conversation} from 'cc-agent/plugin'
import {type ProgramFailure, runProgram} from '../program.js'
import type {Finding} from './findings.js'
import type {LeftOut} from './parts.js'
import type {FilePatch} from './patch.js'

const PULL_URL = /^https:\/\/([^/]+)\/([^/]+\/[^/]+)\/pull\/(\d+)/
const MARK = /<!-- cc-review ([\da-f ]+) -->/g
/** GitHub takes 65,536 characters in a body. */
const MAX_BODY = 60_000

/** A zero-width space leaves the text as it looks, but makes it no mention, tag, entity, image or fence. */
const inert = (text: string): string => text.replace(/[@<&]|!(?=\[)|`(?=``)|~(?=~~)/g, '$&\u200b')

const digest = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16)

function suggestionBlock(code: string): string {
  const fence = '`'.repeat(Math.max(3, ...[...code.matchAll(/`+/g)].map(([run]) => run.length + 1)))
  return `${fence}suggestion\n${code.replace(/\n$/, '')}\n${fence}`
}

interface Comment {
  finding: Finding
  file: FilePatch | undefined
  /** A later push moves lines and a later review rewords titles, so either one identifies a finding. */
  keys: string[]
}

function bodyOf({finding: {severity, title, body}, keys}: Comment, place = ''): string {
  return `<!-- cc-review ${keys.join(' ')} -->\n\n**${severity}**${inert(place)}: ${inert(title)}\n\n${inert(body)}`.slice(
    0,
    MAX_BODY / 2,
  )
}

/** A pull request on GitHub, through `gh`. */
export class PullRequest {
  private constructor(
    private readonly how: {cwd: string; cc?: Conversation},
    readonly url = '',
    readonly head = '',
  ) {}

  /** Without `typed`, that of the workflow's event, or else of the branch. */
  static async find(typed: string | undefined, cwd: string, cc: Conversation | undefined): Promise<PullRequest> {
    const which =
      typed === undefined
        ? /^refs\/pull\/(\d+)\//.exec(cc?.env.GITHUB_REF ?? '')?.[1]
        : (PULL_URL.exec(typed)?.[0] ?? /^#?(\d+)$/.exec(typed)?.[1])
    if (typed !== undefined && !which)
      throw new Error(`"${typed}" is neither the number nor the URL of a pull request.`)
    const found = await new PullRequest({cwd, cc}).gh([
      'pr',
      'view',
      ...(which ? [which] : []),
      '--json',
      'url,headRefOid',
    ])
    const {url, headRefOid} = JSON.parse(found)
    return new PullRequest({cwd, cc}, url, headRefOid)
  }

  diff(): Promise<string> {
    return this.gh(['pr', 'diff', PULL_URL.exec(this.url)?.[3] ?? '', `--repo=${this.repository}`]).catch(
      (error: Error) => {
        if (!/HTTP 406/.test(error.message)) throw error
        throw new Error('GitHub gives no diff this large. Check out the pull request, and review it with --base.')
      },
    )
  }

  /** Makes one review of the findings that are not there yet. Resolves with how many those were. */
  async post(findings: readonly Finding[], files: readonly FilePatch[], leftOut: readonly LeftOut[]): Promise<number> {
    const earlier = await Promise.all(
      ['comments', 'reviews'].map((route) => this.api(`${route}?per_page=100`, ['--paginate', '--jq', '.[]'])),
    )
    // gh writes "<" and ">" as escapes when it is not at a terminal.
    const text = earlier.join().replaceAll('\\u003c', '<').replaceAll('\\u003e', '>')
    const known = new Set([...text.matchAll(MARK)].flatMap(([, keys = '']) => keys.split(' ')))
    const comments = findings
      .map((finding): Comment => {
        const {path, line, title} = finding
        const file = files.find((each) => each.path === path && each.lines.has(line))
        return {
          finding,
          file,
          keys: [digest(path, file?.lines.get(line)?.trim() ?? ''), digest(path, title.toLowerCase(), '')],
        }
      })
      .filter(({keys}) => !keys.some((key) => known.has(key)))
    const gapKey = digest(...leftOut.map(({path}) => path))
    const hasNewGap = leftOut.length > 0 && !known.has(gapKey)
    if (comments.length === 0 && !hasNewGap) return 0
    const gap = hasNewGap
      ? [`<!-- cc-review ${gapKey} -->\n\nNot reviewed: ${inert(leftOut.map(({path}) => path).join(', '))}`]
      : []
    const summary = [`cc has ${comments.length} new finding${comments.length === 1 ? '' : 's'}.`, ...gap]
    const inline = comments.map((comment) => {
      const {path, line, suggestion} = comment.finding
      const isGone = comment.file?.isDeleted === true
      const fix = suggestion && !isGone && suggestion.length < MAX_BODY / 3 ? `\n\n${suggestionBlock(suggestion)}` : ''
      return {path, line, side: isGone ? 'LEFT' : 'RIGHT', body: bodyOf(comment) + fix}
    })
    await this.review(summary, inline).catch((error: Error) => {
      // GitHub refuses the whole review if its own diff lacks one of the lines.
      if (!/HTTP 422/.test(error.message)) throw error
      return this.review(
        [...summary, ...comments.map((each) => bodyOf(each, ` in ${each.finding.path}:${each.finding.line}`))],
        [],
      )
    })
    return comments.length
  }

  private get repository(): string {
    return PULL_URL.exec(this.url)?.slice(1, 3).join('/') ?? ''
  }

  private review(paragraphs: string[], comments: object[]): Promise<string> {
    const review = {commit_id: this.head, event: 'COMMENT', body: paragraphs.join('\n\n').slice(0, MAX_BODY), comments}
    return this.api('reviews', ['--method', 'POST', '--input', '-'], JSON.stringify(review))
  }

  private api(route: string, flags: string[], input?: string): Promise<string> {
    const [, host, repository, number] = PULL_URL.exec(this.url) ?? []
    return this.gh(['api', `repos/${repository}/pulls/${number}/${route}`, `--hostname=${host}`, ...flags], input)
  }

  private gh(args: string[], input?: string): Promise<string> {
    return runProgram('gh', args, {...this.how, input}).catch(({code, stderr, message}: ProgramFailure) => {
      if (code === 'ENOENT') throw new Error('This needs the GitHub CLI (gh). Get it from https://cli.github.com.')
      throw new Error(`gh failed: ${stderr?.trim() || message}`)
    })
  }
}
