// Fuzz tests of the parsers that we wrote. Session logs have theirs in test/sessions.
import fc from 'fast-check'
import {expect, test} from 'vitest'
import * as frontmatter from '../../src/config/frontmatter.ts'
import {splitArguments} from '../../src/config/placeholders.ts'
import {UsageError} from '../../src/core/errors.ts'
import {jsonIn} from '../../src/core/json-reply.ts'
import {parseSlashLine, quoteArgument} from '../../src/core/slash-line.ts'
import {splitToolList} from '../../src/core/tool-names.ts'
import {parseRule} from '../../src/engine/permissions/rules/rule.ts'
import {Registry} from '../../src/engine/registry.ts'
import {FEATURES} from '../../src/features/index.ts'

const RUNS = {seed: 10, numRuns: Number(process.env.RUNS ?? 2000)}
const SIGNS = [...' \t\n"\'\\/()[]{}:：,#*-|>!$.aé中😀\u2028', '\r\n']
const textOf = (...pieces) => fc.string({unit: fc.constantFrom(...SIGNS, ...pieces), maxLength: 24})
const {parseFrontmatter, stringField, listField, toolListField, booleanField, numberField} = frontmatter

/** Undefined for a refusal in our own words; any other error fails the test. */
async function orRefusal(work) {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
  }
}

test('any words that are quoted into a slash line come back as they were', () => {
  const property = fc.property(fc.array(textOf(), {maxLength: 4}), (words) => {
    const {name, args} = parseSlashLine(`/name ${words.map(quoteArgument).join(' ')}`)
    expect([name, splitArguments(args)]).toEqual(['name', words])
  })
  fc.assert(property, RUNS)
})

test('splitting a slash line loses nothing but spaces and quoting', () => {
  const bare = (text) => text.replace(/[\s"'\\]/g, '')
  fc.assert(
    fc.property(textOf(), (line) => bare(splitArguments(line).join('')) === bare(line)),
    RUNS,
  )
})

test('any frontmatter is read or refused, and alike with a BOM and CRLF', async () => {
  const property = fc.asyncProperty(textOf('\nkey:', '\n- ', '\n---\n', 'Bash(', '&a', '*a'), async (block) => {
    const text = `---\nkey:${block.replaceAll('\r', '')}\n---\nBody`
    const parsed = parseFrontmatter(text)
    expect(parsed.body).toMatch(/Body$/)
    expect(parseFrontmatter(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(parsed)
    for (const read of [stringField, listField, toolListField, booleanField, numberField])
      await orRefusal(() => read(parsed.fields, 'key'))
  })
  await fc.assert(property, RUNS)
})

test('a quoted field, and a list of them, give back their text', () => {
  const word = textOf().filter((text) => text.trim() !== '')
  const property = fc.property(word, fc.array(word, {maxLength: 3}), (text, list) => {
    const rows = list.map((item) => `\n  - ${JSON.stringify(item)}`).join('')
    const {fields} = parseFrontmatter(`---\na: ${JSON.stringify(text)}\nb: ${JSON.stringify(list)}\nc:${rows}\n---\n`)
    expect([stringField(fields, 'a'), listField(fields, 'b'), listField(fields, 'c') ?? []]).toEqual([text, list, list])
  })
  fc.assert(property, RUNS)
})

test('any rule is read or refused, and one that is read means the same when written out', async () => {
  const {tools} = new Registry(FEATURES)
  const origin = {decision: 'deny', source: 'test', folder: '/project'}
  const tool = fc.constantFrom('Bash', 'Read', 'git', 'WebFetch', 'mcp__a__*', '*', '')
  const property = fc.asyncProperty(tool, textOf('domain:', ':*', '**'), async (name, pattern) => {
    for (const written of [`${name}(${pattern})`, ...splitToolList(name + pattern)]) {
      const rule = await orRefusal(() => parseRule(written, origin, tools))
      if (rule) expect(parseRule(rule.text, origin, tools)).toEqual(rule)
    }
  })
  await fc.assert(property, RUNS)
})

test('long runs of unclosed quotes and fences are read in one pass', () => {
  const quotes = '\\"'.repeat(200_000)
  expect(splitArguments(quotes)).toEqual([quotes])
  expect(listField(parseFrontmatter(`---\nkey: ${quotes}\n---`).fields, 'key')).toEqual([quotes])
  expect(jsonIn(`\`\`\`json\r\n{"a": 1}\r\n\`\`\`\r\n${'```x\n'.repeat(100_000)}`)).toEqual({a: 1})
})
