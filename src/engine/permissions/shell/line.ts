import {type Assignment, type Command, forEachChild, type ParsedScript, parse, type SyntaxNode, type Word} from 'unbash'
import {accessesOf} from './accesses.js'
import {stepOfExpansion} from './expansions.js'
import {type Collector, type CommandContext, invoke, MAX_NESTING, tooDeep, withAssignments} from './invocation.js'
import {READ_ONLY, UNLISTED, type Use} from './profile.js'
import {inputOf, stepOfRedirect} from './redirections.js'
import {Scope, type ShellEnvironment} from './scope.js'
import {plainStep, risksIn, type Step} from './step.js'
import {riskOfSetting} from './variables.js'
import {type Arg, expandWord, isKnown, unknownArg} from './words.js'

const MAX_LINE_LENGTH = 1_000_000
const MAX_STEPS = 2000

const unreadable = (text: string, why: string, advice: string): Step =>
  plainStep(text, {tier: 'high', why}, {unreadable: advice})
const textsOf = (args: readonly Arg[]): string[] | undefined =>
  args.some(({certainty}) => certainty === 'unknown') ? undefined : args.map(({text}) => text)

/** Goes through a syntax tree in the order in which the shell would run it. */
class Walker implements Collector {
  readonly steps: Step[] = []
  /** Every argument as a possible path, for a line that hands names from one command to another. */
  readonly named: {use: Use; scope: Scope}[] = []
  printed: readonly Arg[] | undefined
  private source = ''

  add(step: Step | undefined): void {
    if (step) this.steps.push(step)
  }

  script(text: string, context: CommandContext): void {
    this.enter(parse(text), text, context)
  }

  private enter(script: ParsedScript, source: string, context: CommandContext): void {
    const outer = this.source
    this.source = source
    if (context.depth > MAX_NESTING) this.add(tooDeep(this.textOf(script)))
    else this.children(script, context)
    const [error] = script.errors ?? []
    if (error) this.add(unreadable(this.textOf(script), `cannot be parsed (${error.message})`, 'Fix its syntax'))
    this.source = outer
  }

  private textOf({pos, end}: {pos: number; end: number}): string {
    return this.source.slice(pos, end)
  }

  private children(node: SyntaxNode, context: CommandContext): void {
    forEachChild(node, (child) => this.visit(child, context))
  }

  private visit(node: SyntaxNode, outer: CommandContext): void {
    if (this.steps.length > MAX_STEPS) return
    const {scope} = outer
    const isPhrase =
      node.type === 'AndOr' || node.type === 'Pipeline' || (node.type === 'Command' && node.redirects.length > 0)
    const context = isPhrase ? {...outer, phrases: [...outer.phrases, this.textOf(node).replace(/\s+/g, ' ')]} : outer
    const subshell = (): CommandContext => ({...context, scope: scope.subshell()})
    switch (node.type) {
      case 'Script':
        this.enter(node, node.source ?? this.source, {...context, depth: context.depth + 1, covered: false})
        break
      case 'CommandExpansion':
      case 'ProcessSubstitution':
      case 'ArithmeticCommandExpansion':
        if (!node.script) this.add(tooDeep(node.text))
        this.add(stepOfExpansion(node, scope))
        this.children(node, node.text.startsWith('${') ? context : {...subshell(), input: undefined})
        break
      case 'Subshell':
      case 'Coproc':
        this.children(node, subshell())
        break
      case 'Statement':
        this.children(node, node.background ? subshell() : context)
        scope.widen()
        break
      case 'Pipeline': {
        const before = scope.folders
        let piped: readonly Arg[] | undefined
        for (const command of node.commands) {
          this.printed = undefined
          const isPlain = command.type === 'Command' && scope.environment.temporary !== undefined
          const own = {...subshell(), input: undefined, piped: isPlain ? piped : undefined}
          this.visit(command, node.commands.length > 1 ? own : context)
          piped = isPlain ? this.printed : undefined
        }
        if (node.prefixes.length > 0) scope.widen(before)
        break
      }
      case 'AndOr': {
        const passed: string[] = []
        for (const [index, command] of node.commands.entries()) {
          this.visit(command, context)
          passed.push(...scope.folders)
          if (node.operators[index] !== '&&' || node.operators[index - 1] === '||') scope.widen(passed)
        }
        break
      }
      case 'Command':
        this.command(node, context)
        break
      case 'Redirected':
        for (const redirection of node.redirects) this.visit(redirection, context)
        this.visit(node.command, context)
        break
      case 'Redirect':
        this.children(node, context)
        this.add(stepOfRedirect(node, scope))
        break
      case 'TestUnary':
        // Asking whether a secret is set shows nothing of it.
        if (/^-[nz]$/.test(node.operator) && isLoneVariable(node.operand)) break
        this.add(stepOfExpansion(node, scope))
        this.children(node, context)
        break
      case 'For':
      case 'Select': {
        const words = node.wordlist?.flatMap((word) => expandWord(word, scope))
        this.setVariable(`for ${node.name.text}`, node.name.value, words && textsOf(words), context)
        this.branches(node, context, true)
        break
      }
      case 'Function':
        this.add(this.definition(node.name.value, this.textOf(node)))
        this.branches(node, context, true)
        break
      case 'While':
      case 'ArithmeticFor':
      case 'If':
      case 'Elif':
      case 'Case':
        this.branches(node, context, node.type === 'While' || node.type === 'ArithmeticFor')
        break
      default:
        this.add(stepOfExpansion(node, scope))
        this.children(node, context)
    }
  }

  /**
   * Any branch may be skipped. A loop that changes folder may end up anywhere, so its body is judged again with the
   * folder unknown.
   */
  private branches(node: SyntaxNode, context: CommandContext, repeats: boolean): void {
    const {scope} = context
    const {folders, folderUnknown} = scope
    forEachChild(node, (child) => {
      const before = scope.folders
      this.visit(child, context)
      scope.widen(before)
    })
    if (!repeats || (scope.folders.length === folders.length && scope.folderUnknown === folderUnknown)) return
    scope.folderUnknown = true
    if (!folderUnknown) this.children(node, context)
  }

  private definition(name: string, text: string): Step {
    const isBomb = text.replace(/\s/g, '').includes(`${name}|${name}&`)
    return plainStep(
      text,
      isBomb ? {tier: 'catastrophic', why: 'is a fork bomb'} : {...UNLISTED, why: 'defines a function'},
    )
  }

  private setVariable(text: string, name: string, values: string[] | undefined, {scope}: CommandContext): void {
    const risk = riskOfSetting(name, values?.join(' '), Object.hasOwn(scope.environment.env, name))
    const forms = {
      spelled: [text],
      words: [],
      phrases: [],
      allowForms: () => [{text, from: 0}],
      suggestion: () => (/^[\w=./:-]+\w$/.test(text) ? text : undefined),
    }
    this.add(plainStep(text, risk ?? READ_ONLY, {forms}))
    scope.assign(name, values)
  }

  private command(node: Command, context: CommandContext): void {
    const {scope} = context
    const asksIfSet =
      /^(test|\[)$/.test(node.name?.text ?? '') && /^-[nz]$/.test(node.args[0]?.text ?? '') && node.args.length <= 3
    forEachChild(node, (child) => {
      if (child.type !== 'Redirect' && !(asksIfSet && child.type === 'Word' && isLoneVariable(child, true)))
        this.visit(child, context)
    })
    const assignments = node.prefix.filter((part) => part.type === 'Assignment')
    const words = node.name ? [node.name, ...node.args] : []
    const args: Arg[] = []
    for (const word of words) args.push(...(word.type === 'Word' ? expandWord(word, scope) : [argOf(word, scope)]))
    const before = scope.subshell()
    if (node.name) {
      const settings = assignments.map((assignment) => ({
        text: assignment.text,
        value: knownValueOf(assignment, scope),
      }))
      const input = node.redirects.some(({operator}) => operator.startsWith('<'))
        ? inputOf(node.redirects, scope)
        : context.input
      for (const arg of args.slice(1)) this.named.push({use: {kind: 'mention', arg}, scope: before})
      invoke(args, withAssignments(input === context.input ? context : {...context, input}, settings), this)
    } else
      for (const assignment of assignments)
        this.setVariable(
          assignment.text,
          assignment.index ? assignment.text : assignment.name,
          textsOf(valuesOf(assignment, scope)),
          context,
        )
    // Listed after the command, as they are written, but opened before it changes folder.
    for (const redirection of node.redirects)
      if (redirection.type === 'Redirect') this.visit(redirection, {...context, scope: before})
  }
}

function isLoneVariable({text}: Word, mustBeQuoted = false): boolean {
  return (mustBeQuoted ? /^"\$(\w+|\{\w+(:?-)?\})"$/ : /^"?\$(\w+|\{\w+(:?-)?\})"?$/).test(text)
}

function valuesOf({value, append, text}: Assignment, scope: Scope): Arg[] {
  return value.type === 'Word' && !append ? expandWord(value, scope) : [unknownArg(text)]
}

function knownValueOf(assignment: Assignment, scope: Scope): string | undefined {
  const values = valuesOf(assignment, scope)
  return values.every(isKnown) ? values.map(({text}) => text).join(' ') : undefined
}

/** An assignment that is an argument, as in `export NAME=value`. */
function argOf(assignment: Assignment, scope: Scope): Arg {
  const [value = unknownArg('')] = valuesOf(assignment, scope)
  const name = assignment.index ? assignment.text : assignment.name
  return {...value, text: `${name}=${value.text}`, head: `${name}=${value.head}`, word: assignment}
}

function walk(line: string, environment: ShellEnvironment): Step[] {
  const walker = new Walker()
  walker.script(line, {
    scope: new Scope(environment),
    depth: 0,
    wrappers: [],
    assignments: [],
    phrases: [],
    risk: undefined,
    input: undefined,
    covered: false,
    piped: undefined,
  })
  const {steps, named} = walker
  if (steps.length > MAX_STEPS)
    steps.push(unreadable(line, `has over ${MAX_STEPS} parts`, 'Split it into shorter lines'))
  // In `echo .env | xargs cat`, the file that is read is named by another command.
  const reader = steps.find(({accesses}) => accesses.some(({kind, path}) => kind === 'read' && /[$`]|\{\}/.test(path)))
  reader?.accesses.push(...named.flatMap(({use, scope}) => accessesOf([use], scope)))
  for (const step of environment.temporary ? steps : [])
    if (risksIn(step).some(({kind}) => kind === 'computed path'))
      step.namedNearby = named.flatMap(({use, scope}) => scope.locate(use.arg.text))
  return steps
}

/** Each thing that a shell line does. Nothing is run, and what cannot be understood is a step that says so. */
export function analyseLine(line: string, environment: ShellEnvironment): Step[] {
  if (line.length > MAX_LINE_LENGTH)
    return [
      unreadable(
        line.slice(0, 100),
        `is over ${MAX_LINE_LENGTH} characters long`,
        'Put long text in a file with write_file',
      ),
    ]
  if (line.includes('\0')) return [unreadable(line, 'holds a NUL character', 'Remove it')]
  try {
    return walk(line, environment)
  } catch (error) {
    // The stack ran out, or a glob is more than its library takes.
    if (!(error instanceof RangeError || error instanceof SyntaxError)) throw error
    return [unreadable(line, 'is too complex', 'Split it into simpler commands')]
  }
}
