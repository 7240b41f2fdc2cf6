import {expect, test} from 'vitest'
import {listField, parseFrontmatter, stringField, toolListField} from '../../src/config/frontmatter.ts'
import {checkRestrictions} from '../../src/config/frontmatter-check.ts'
import {grantingEntries} from '../../src/config/trust-frontmatter.ts'

const fenced = (block) => `---\n${block}\n---\nReview.`
const fieldsOf = (block) => parseFrontmatter(fenced(block)).fields
function check(kind, text) {
  const {fields, body} = parseFrontmatter(text)
  return checkRestrictions(kind, fields, body)
}

const SPELLINGS = [
  'disallowedTools: [Write, Edit] #reviewer',
  'disallowedTools: Write, Edit #reviewer',
  'disallowedTools: #why\n  - Write #one\n  #two\n  - "Edit"',
  'disallowedTools:\n- Write\n- Edit',
  'disallowedTools: [\n  Write, #one\n  Edit,\n]',
  'disallowedTools: >\n  Write\n  Edit',
  'Disallowed-Tools: Write Edit',
  '"disallowed_tools": ["Write", "Edit"]',
  'disallowedTools:[Write,Edit]',
]

test.each([
  ...SPELLINGS,
  ...SPELLINGS.map((line) => `description: Not: strict YAML\n${line}`),
  'closed: &closed [Write, Edit]\ndisallowedTools: *closed',
  '{name: r, disallowedTools: [Write, Edit]}',
  'name: r\ndisallowed tools: Write, Edit',
])('%j closes Write and Edit', (block) => {
  expect(toolListField(fieldsOf(block), 'disallowedTools')).toEqual(['Write', 'Edit'])
  expect(check('agents', fenced(block))).toEqual([])
})

test.each([
  ['tools: [Bash(a, b), Read]', ['Bash(a, b)', 'Read']],
  ['tools: Bash(echo #1), Read', ['Bash(echo #1)', 'Read']],
  ['tools: []', []],
])('%j keeps its rules whole', (block, tools) => {
  expect(toolListField(fieldsOf(block), 'tools')).toEqual(tools)
})

test.each([
  ['description', 'Fix issue #12'],
  ['description', '!important note'],
  ['argument-hint', '[file]'],
])('%s: %s is read as written', (key, text) => {
  expect(stringField(fieldsOf(`${key}: ${text}`), key)).toBe(text)
})

test('a glob that YAML refuses is read leniently', () => {
  expect(listField(fieldsOf('paths: *.ts, src/**'), 'paths')).toEqual(['*.ts', 'src/**'])
})

test.each([
  ['agents', fenced('disalowedTools: Write'), 'Write "disallowedTools"'],
  ['agents', fenced('tool: Read'), 'Write "tools"'],
  ['agents', fenced('tools:\n  write: false'), 'not a tool'],
  ['agents', fenced('disallowedTools: [Write, Edit'), 'not a tool'],
  ['agents', fenced('disallowedTools: Write; Edit'), 'not a tool'],
  ['agents', fenced('disallowedTools: Write\ndisallowed-tools: Edit'), 'set twice'],
  ['agents', fenced('name: r\n disallowedTools: Write'), 'part of "name"'],
  ['agents', fenced('name: r\ndisallowedTools = Write'), 'part of "name"'],
  ['agents', fenced('maxTurns: few'), 'a number'],
  ['agents', '---\n\ndisallowedTools: Write\nReview.', 'never closed'],
  ['agents', 'name: r\ndisallowedTools: Write\n---\nReview.', 'outside the frontmatter'],
  ['agents', '# Reviewer\n----\ntools: Read\n----\nReview.', 'outside the frontmatter'],
  ['skills', fenced('disable-model-invocation: ture'), 'true or false'],
  ['commands', fenced('disable-model-invokation: true'), 'Write "disable-model-invocation"'],
])('among %s, %j is refused', (kind, text, message) => {
  expect(() => check(kind, text)).toThrow(message)
})

test.each([
  ['agents', 'allowed-tools'],
  ['agents', 'deniedTools'],
  ['skills', 'denied-tools'],
])('among %s, %s is named as not enforced', (kind, key) => {
  expect(check(kind, fenced(`${key}: Write`))).toEqual([key])
})

test.each([fenced('  "allowed-tools": Bash'), fenced('allowed--tools: Bash'), '---\nallowed-tools: Bash\n...\nGo.'])(
  'the grant in %j is shown for trust',
  (text) => {
    expect(grantingEntries(text)).toHaveLength(1)
  },
)
