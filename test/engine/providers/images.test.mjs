import {expect} from 'vitest'
import {direct, refusal, test} from './support.mjs'

/** Only a PNG's header, which is all that is read. */
function png(width, height) {
  const bytes = Buffer.from(`89504e470d0a1a0a0000000d49484452${'00'.repeat(17)}`, 'hex')
  bytes.writeUInt32BE(width, 16)
  bytes.writeUInt32BE(height, 20)
  return {type: 'image', mediaType: 'image/png', data: bytes.toString('base64')}
}

const prompt = (...images) => ({role: 'user', content: [...images, {type: 'text', text: 'Look'}]})
const holds = (body, image) => JSON.stringify(body).includes(image.data)

function afterScreenshots(images, isError = false) {
  const rounds = images.flatMap((image, at) => [
    {role: 'assistant', provider: 'fake', content: [{type: 'tool_call', id: `c${at}`, name: 'shoot', input: {}}]},
    {role: 'user', content: [{type: 'tool_result', callId: `c${at}`, content: [image], isError}]},
  ])
  return [prompt(), ...rounds]
}

test('an image in a failed result reaches Claude, and so does the failure', async ({model}) => {
  model.script({text: 'Seen'})
  await direct('anthropic', model.url)({messages: afterScreenshots([png(8, 8)], true)})
  expect(holds(model.requests[0], png(8, 8))).toBe(true)
  expect(model.textOf()).toContain('the call failed')
})

test('an image that Claude would refuse is left out alone, with one notice', async ({model}) => {
  model.otherwise = {text: 'Seen'}
  const ask = direct('anthropic', model.url)
  const messages = afterScreenshots([png(8, 8), png(50, 9000)])
  expect((await ask({messages})).notices).toEqual([expect.stringContaining('9000 pixels')])
  expect((await ask({messages})).notices).toEqual([])
  expect(holds(model.requests[1], png(8, 8))).toBe(true)
})

test.for(['Image dimensions exceed 4096 pixels', 'The image is too large', 'Could not process image'])(
  'after "%s", only the image at fault is left out',
  async (message, {serve}) => {
    const {server, url} = serve('openai')
    const images = [png(8, 8), png(5000, 50), png(9, 9)]
    server.otherwise = (body) => (holds(body, images[1]) ? refusal(400, message) : {text: 'Seen'})
    await direct('openai', url)({messages: afterScreenshots(images)})
    expect(images.filter((image) => holds(server.requests.at(-1), image))).toEqual([images[0], images[2]])
  },
)

test('when there are too many images, the newest stay', async ({model}) => {
  const images = [1, 2, 3, 4].map((height) => png(2500, height))
  model.script(refusal(400, 'image dimensions exceed max allowed size for many-image requests: 2000 pixels'), {
    text: 'Seen',
  })
  await direct('anthropic', model.url)({messages: afterScreenshots(images)})
  expect(images.filter((image) => holds(model.requests[1], image))).toEqual(images.slice(2))
})

test.for(['This model does not support image input', 'Could not process image'])(
  'after "%s", a prompt is not answered without its own image',
  async (message, {model}) => {
    model.otherwise = refusal(400, message)
    const {error} = await direct('anthropic', model.url)({messages: [prompt(png(8, 8))]})
    expect(error.message).toContain('Check the image')
  },
)

test('an image is sent as the type that it really is', async ({model}) => {
  model.script({text: 'Seen'})
  await direct('anthropic', model.url)({messages: [prompt({...png(8, 8), mediaType: 'image/jpeg'})]})
  expect(model.requests[0].messages[0].content[0].source.media_type).toBe('image/png')
})
