import {Args, Flags, Parser} from '@oclif/core'
import fc from 'fast-check'
import {expect, test} from 'vitest'
import {parseWords} from '../../../src/engine/commands/parse.js'

const flags = {
  print: {type: 'boolean', char: 'p'},
  mcp: {type: 'boolean', allowNo: true, exclusive: ['print']},
  model: {type: 'string', char: 'm', aliases: ['modelName']},
  by: {type: 'string', options: ['day', 'model'], default: 'model'},
  dir: {type: 'string', multiple: true},
  turns: {type: 'integer', char: 'n', min: 1, dependsOn: ['model']},
}
const args = {id: {required: true}, path: {}}

const oclifSyntax = {
  flags: {
    print: Flags.boolean({char: 'p'}),
    mcp: Flags.boolean({allowNo: true, exclusive: ['print']}),
    model: Flags.string({char: 'm', aliases: ['modelName']}),
    by: Flags.string({options: ['day', 'model'], default: 'model'}),
    dir: Flags.string({multiple: true, multipleNonGreedy: true}),
    turns: Flags.integer({char: 'n', min: 1}),
  },
  args: {id: Args.string({required: true, ignoreStdin: true}), path: Args.string({ignoreStdin: true})},
}

test('whatever line oclif accepts is read as oclif reads it', async () => {
  const spellings = '-p --print --no-mcp -m -mx -m=x -pmx --modelName --model=a=b --by --by=day --dir --dir= -n2 -n'
  const words = fc.array(fc.constantFrom(...spellings.split(' '), '--', '-', '-5', '2', 'day', 'x', ''), {maxLength: 5})
  let accepted = 0
  const agrees = fc.asyncProperty(words, async (line) => {
    const theirs = await Parser.parse(line, oclifSyntax).catch(() => undefined)
    if (!theirs) return
    accepted++
    const ours = parseWords(line, {args, flags: {...flags, turns: {...flags.turns, dependsOn: []}}})
    expect(ours.flags).toEqual(theirs.flags)
    expect(ours.args).toEqual(theirs.args)
  })
  await fc.assert(agrees, {seed: 13, numRuns: 2000})
  expect(accepted).toBeGreaterThan(200)
})

test.for([
  ['a --nope', 'Nonexistent flag: --nope'],
  ['a b c', 'Unexpected argument: c'],
  ['-p', 'Missing 1 required arg'],
  ['a --model', 'Flag --model expects a value'],
  ['a --model --print', 'Flag --model expects a value'],
  ['a -m x -m y', 'Flag --model can only be specified once'],
  ['a --by week', 'Expected --by=week to be one of: day, model'],
  ['a -m x -n 0', 'greater than or equal to 1'],
  ['a -m x -n 1.5', 'Expected an integer but received: 1.5'],
  ['a -n 2', 'must be provided when using --turns: --model'],
  ['a -p --mcp', 'cannot also be provided when using --mcp'],
])('"%s" is refused as wrong usage', ([line, message]) => {
  const refusal = expect.objectContaining({exitCode: 2, message: expect.stringContaining(message)})
  expect(() => parseWords(line.split(' '), {flags, args})).toThrow(refusal)
})

test('free text may begin with a dash', () => {
  expect(parseWords(['-p', '--- a/file'], {flags, args, freeText: true}).args.id).toBe('--- a/file')
})

test('an optional value takes the next word only when it fits', () => {
  const syntax = {args, flags: {think: {type: 'string', optionalValue: {bare: 'on', accepts: /^hard$/}}}}
  expect(parseWords(['--think', 'hard', 'why'], syntax).flags.think).toBe('hard')
  expect(parseWords(['--think', 'why'], syntax).flags.think).toBe('on')
})

test('repeated words keep their order', () => {
  expect(parseWords(['to', 'be', 'or', 'to', 'be'], {strict: false}).positionals.join(' ')).toBe('to be or to be')
})
