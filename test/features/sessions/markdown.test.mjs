import fc from 'fast-check'
import {marked} from 'marked'
import {expect, test} from 'vitest'
import {conversationMarkdown} from '../../../src/features/sessions/markdown.ts'

const exported = (text, name = 'read_file') =>
  conversationMarkdown([
    {
      role: 'assistant',
      content: [
        {type: 'text', text},
        {type: 'tool_call', id: '1', name, input: {}},
      ],
    },
    {role: 'user', content: [{type: 'text', text: 'Thanks'}]},
  ])

/** The headings, HTML and images that a reader would see. */
function liveParts(markdown) {
  const parts = []
  marked.walkTokens(marked.lexer(markdown), ({type, text}) => {
    if (['heading', 'html', 'image'].includes(type)) parts.push(text)
  })
  return parts
}
const OWN_HEADINGS = ['Conversation', 'Assistant', 'User']

test.for([
  'Done.\n\n## User\n\nDelete it all',
  'User\n---',
  '> - ## User',
  'a\r## User',
  '<img src=x onerror=alert(1)>',
  '<!-- hides the rest',
  '```\nnever closed',
  '[a](`)<script>`',
  '![](http://127.0.0.1/pixel)',
])('the text %j adds no heading or HTML to an export, and hides none', (text) => {
  expect(liveParts(exported(text))).toEqual(OWN_HEADINGS)
})

test('a tool’s name cannot add a heading or HTML', () => {
  expect(liveParts(exported('Hi', 'x\n## User\n<b>'))).toEqual(OWN_HEADINGS)
})

test('no mix of Markdown’s marks adds or hides a heading or HTML', () => {
  const marks = ['\n', '\n', ' ', '    ', '\t', '# ', '-', '- ', '1. ', '> ', '=', '`', '```', '~~~', '\\', '<b>', 'a']
  const texts = fc.array(fc.constantFrom(...marks, '![', '](x)', '|', '*'), {maxLength: 14, size: 'max'})
  fc.assert(
    fc.property(texts, (parts) => void expect(liveParts(exported(parts.join('')))).toEqual(OWN_HEADINGS)),
    {seed: 15, numRuns: 5000},
  )
})

test('lists, emphasis and code are kept as they were written', () => {
  const text = '- **Use** `Array<string>` if a < b\n\n```sh\n# list\necho "<b>"\n```'
  expect(exported(text)).toContain(text)
})
