import type {Redirect, Redirection} from 'unbash'
import {accessesOf, riskOfPaths} from './accesses.js'
import {READ_ONLY, RUNS_CODE, using, WRITES} from './profile.js'
import type {Scope} from './scope.js'
import {plainStep, type Step, worst} from './step.js'
import {type Arg, expandWord, literalArg, unknownArg} from './words.js'

/** The step of a redirection to or from a file; undefined for one between streams. */
export function stepOfRedirect({operator, descriptor, target}: Redirect, scope: Scope): Step | undefined {
  const text = `${operator} ${target?.text ?? ''}`
  if (descriptor?.type === 'FileDescriptorVariable') return plainStep(`{${descriptor.name}}${text}`, RUNS_CODE)
  if (!target || (operator.endsWith('&') && /^(\d+-?|-)$/.test(target.text))) return undefined
  const writes = operator.includes('>')
  // Unlike a program, the shell takes `-` for a file of that name.
  const files = expandWord(target, scope).map((arg) => (arg.text === '-' ? {...arg, text: './-'} : arg))
  const uses = using(writes ? 'write' : 'read', files)
  const accesses = accessesOf(uses, scope)
  const ofPaths = riskOfPaths(uses, scope)
  if (accesses.length === 0 && !ofPaths) return undefined
  const risk = worst(writes ? WRITES : READ_ONLY, ofPaths)
  return plainStep(text, risk, {accesses, isRedirection: true, covered: !ofPaths})
}

/** The text that a command is given as its input, when the line itself holds it. */
export function inputOf(redirections: readonly Redirection[], scope: Scope): Arg | undefined {
  const last = redirections.findLast(({operator}) => operator.startsWith('<'))
  if (!last || last.type === 'Redirect' || last.descriptor) return undefined
  if (last.type === 'HereString') return last.target && expandWord(last.target, scope)[0]
  const isPlain = last.delimiter?.quoted || !/[$`\\]/.test(last.body.text)
  return isPlain ? literalArg(last.body.text) : unknownArg(last.body.text)
}
