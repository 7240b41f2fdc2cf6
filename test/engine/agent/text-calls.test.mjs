import fc from 'fast-check'
import {expect, test} from 'vitest'
import {textCallsIn} from '../../../src/engine/agent/text-calls.ts'

const parse = (text) => textCallsIn(text, (name) => ['read_file', 'write_file', 'apply_patch'].includes(name))
const ARGS = '{"file_path": "a.js"}'
const OBJECT = `{"name": "read_file", "arguments": ${ARGS}}`
const HERMES = `<tool_call>\n${OBJECT}\n</tool_call>`
const READ = {name: 'read_file', input: {file_path: 'a.js'}}

const CALLS = {
  Hermes: HERMES,
  'Hermes with no closing tag': `<tool_call>${OBJECT}`,
  'Hermes with a trailing comma': '<tool_call>{"name": "read_file", "arguments": {"file_path": "a.js",},}</tool_call>',
  'Hermes after a sentence': `The bug is in a.js. ${HERMES}`,
  'Hermes after thinking': `<think>For example ${HERMES.replace('a.js', 'b.js')}</think>\n${HERMES}`,
  'Qwen3-Coder':
    '<tool_call>\n<function=read_file>\n<parameter=file_path>\na.js\n</parameter>\n</function>\n</tool_call>',
  'Llama with a function tag': `<function=read_file>${ARGS}</function>`,
  'Llama with a python tag': `<|python_tag|>{"name": "read_file", "parameters": ${ARGS}}<|eom_id|>`,
  'Llama 3.2': "[read_file(file_path='a.js')]",
  Gemma: '```tool_code\nread_file(file_path="a.js")\n```',
  Mistral: `[TOOL_CALLS] [${OBJECT}]`,
  'newer Mistral': `[TOOL_CALLS]read_file[ARGS]${ARGS}`,
  GLM: '<tool_call>read_file\n<arg_key>file_path</arg_key>\n<arg_value>a.js</arg_value>\n</tool_call>',
  DeepSeek: `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>read_file\n\`\`\`json\n${ARGS}\n\`\`\`<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  Kimi: `<|tool_calls_section_begin|><|tool_call_begin|>functions.read_file:0<|tool_call_argument_begin|>${ARGS}<|tool_call_end|><|tool_calls_section_end|>`,
  'gpt-oss': `<|channel|>commentary to=functions.read_file <|constrain|>json<|message|>${ARGS}<|call|>`,
  invoke:
    '<function_calls>\n<invoke name="read_file">\n<parameter name="file_path">a.js</parameter>\n</invoke>\n</function_calls>',
  'bare JSON': OBJECT,
  'fenced JSON': `\`\`\`json\n${OBJECT}\n\`\`\``,
  'fenced JSON after an announcement': `Let me read the file:\n\`\`\`json\n${OBJECT}\n\`\`\``,
  "OpenAI's shape": JSON.stringify({
    tool_calls: [{id: '1', type: 'function', function: {name: 'read_file', arguments: ARGS}}],
  }),
}
test.for(Object.keys(CALLS))('a call is read from %s', (name) => {
  expect(parse(CALLS[name]).calls).toEqual([READ])
})

const EXAMPLES = {
  'a named example': `For example:\n${HERMES}`,
  'a fence inside an explanation': `Qwen wraps calls in tags.\n\`\`\`\n${HERMES}\n\`\`\`\nThe server parses them.`,
  'a fence that ends an explanation': `Here is the payload:\n\`\`\`json\n${OBJECT}\n\`\`\``,
  'inline code': `It prints \`<tool_call>${OBJECT}</tool_call>\` there.`,
  'a quotation': `> <tool_call>${OBJECT}</tool_call>`,
  "a file's contents": `The file contains:\n${HERMES}`,
  'a refusal': `I will not run this:\n${HERMES}`,
  'a bare tag': 'The parser now handles the <tool_call> tag.',
  'JSON that names no tool': '{"name": "left-pad", "arguments": {"a": 1}}',
  'JSON that describes a tool': '{"name": "read_file", "description": "Reads", "parameters": {}}',
  'a list of names': '[{"name": "read_file"}]',
  'a thought': `<think>${HERMES}</think>Done.`,
}
test.for(Object.keys(EXAMPLES))('%s is not a call', (name) => {
  expect(parse(EXAMPLES[name])).toBeUndefined()
})

test.for([
  '<tool_call>{"name": "read_file", "arguments": {"file_path": "a.',
  '<function=write_file><parameter=content>half',
  `${HERMES}<tool_call>{"name": oops}</tool_call>`,
  `${HERMES}\nThe file has one line, so all is well.`,
  '{"name": "read_file", "arguments": {"file_path": a.js}}',
])('nothing is run from the unclear %j', (text) => {
  expect(parse(text)).toBe('unclear')
})

test('several calls keep their order, and the prose is kept apart', () => {
  const found = parse(`Let me look.\n${HERMES}\n${HERMES.replace('a.js', 'b.js')}`)
  expect(found.calls.map(({input}) => input.file_path)).toEqual(['a.js', 'b.js'])
  expect(found.prose).toBe('Let me look.')
})

const PIECES = [
  ...Object.values(CALLS).flatMap((text) => text.split(/(?=[<{["])/)),
  '\n',
  '```',
  '`',
  '\\',
  '\ud800',
  'for example',
]
const noise = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string()), {maxLength: 20})
  .map((parts) => parts.join(''))
const RUNS = {seed: 14, numRuns: Number(process.env.FUZZ_RUNS ?? 500)}

test('any argument survives, even one that holds a call', () => {
  fc.assert(
    fc.property(noise, (content) => {
      const call = {name: 'write_file', input: {content}}
      const json = JSON.stringify({name: call.name, arguments: call.input})
      for (const text of [`<tool_call>${json}</tool_call>`, json, `[TOOL_CALLS][${json}]`])
        expect(parse(text).calls).toEqual([call])
    }),
    RUNS,
  )
})

test('noise gives well-formed calls or none', () => {
  fc.assert(
    fc.property(noise, (text) => {
      for (const call of parse(text)?.calls ?? [])
        expect(call).toEqual({name: expect.any(String), input: expect.any(Object)})
    }),
    RUNS,
  )
})

test('a call that is cut short never runs with other arguments', () => {
  for (const text of Object.values(CALLS))
    for (let length = 0; length < text.length; length++)
      expect(parse(text.slice(0, length))?.calls ?? [READ], text.slice(0, length)).toEqual([READ])
})
