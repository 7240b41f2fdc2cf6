import type {SyntaxNode} from 'unbash'
import {isSecretVariable} from '../credentials.js'
import {READ_ONLY} from './profile.js'
import type {Scope} from './scope.js'
import {plainStep, type Risk, type Step} from './step.js'

const EVALUATES: Risk = {tier: 'medium', why: 'evaluates a variable, which can run a command that is hidden in it'}
const ARITHMETIC_TEST = /^-(eq|ne|lt|le|gt|ge)$/

const isNumeric = (text = ''): boolean => /^([\s\d@*+-]*|"?\$[?#]"?)$/.test(text)

function secretIn(name: string, text: string, scope: Scope): Step | undefined {
  // `for key in a b` makes a variable of the line's own; real secrets have upper-case names.
  const isOwn = scope.variables.has(name) && name === name.toLowerCase()
  return isSecretVariable(name) && !isOwn
    ? plainStep(text, READ_ONLY, {exposes: 'puts a secret variable on the command line'})
    : undefined
}

/** The step that an expansion or a test amounts to, if it does more than produce harmless text. */
export function stepOfExpansion(node: SyntaxNode, scope: Scope): Step | undefined {
  switch (node.type) {
    case 'SimpleExpansion':
      return secretIn(node.text.slice(1), node.text, scope)
    case 'ParameterExpansion': {
      const {operation, text} = node
      if (node.prefix === '!' && !isNumeric(node.index?.text ?? 'x') && operation?.type !== 'Names')
        return plainStep(text, EVALUATES, {exposes: 'reads a variable whose name is computed'})
      const operator = operation?.operator ?? ''
      const showsValue = node.prefix !== '#' && !operator.endsWith('+')
      const bounds = operation?.type === 'Slice' ? [operation.offset, operation.length] : []
      const evaluates =
        /^(Transform|Unknown)$/.test(operation?.type ?? '') ||
        operator.endsWith('=') ||
        [node.index, ...bounds].some((word) => !isNumeric(word?.text))
      const secret = showsValue ? secretIn(node.parameter, text, scope) : undefined
      return evaluates ? plainStep(text, EVALUATES, {exposes: secret?.exposes}) : secret
    }
    case 'ArithmeticWord':
      if (isNumeric(node.value)) return undefined
      return plainStep(`((${node.value}))`, EVALUATES, {
        exposes: secretIn(node.value.replace(/^\$/, ''), '', scope)?.exposes,
      })
    case 'ArithmeticCommandExpansion':
      return plainStep(`((${node.text}))`, EVALUATES)
    case 'TestUnary':
      return /^-[vR]$/.test(node.operator) && !/^\w+$/.test(node.operand.text)
        ? plainStep(`[[ -v ${node.operand.text} ]]`, EVALUATES)
        : undefined
    case 'TestBinary': {
      const {left, operator, right} = node
      const evaluates = ARITHMETIC_TEST.test(operator) && !(isNumeric(left.text) && isNumeric(right.text))
      return evaluates ? plainStep(`[[ ${left.text} ${operator} ${right.text} ]]`, EVALUATES) : undefined
    }
    default:
      return undefined
  }
}
