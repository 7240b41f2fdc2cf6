export const lines = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')

/** A usage entry of one of our logs. */
export const spent = (id, time, model, usage, provider = 'anthropic') => ({
  ...{type: 'usage', id, parent: null, time, provider, model},
  usage: {input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, ...usage},
})

export const header = (sessionId, cwd, version = 1) => ({
  ...{type: 'session', id: 'head', parent: null, time: '2026-12-01T00:00:00.000Z'},
  ...{version, sessionId, cwd},
})

/** A reply in one of Claude Code's logs. */
export const claudeLine = (id, usage, {model = 'claude-opus-5-6', text = 'Done', ...rest} = {}) => ({
  ...{parentUuid: null, isSidechain: false, cwd: '/srv/shop', sessionId: 's', version: '2.1.358', type: 'assistant'},
  message: {
    id,
    type: 'message',
    role: 'assistant',
    model,
    content: [{type: 'text', text}],
    usage: {input_tokens: 0, output_tokens: 0, ...usage},
  },
  ...{requestId: `req_${id}`, timestamp: '2026-12-02T10:00:00.000Z', ...rest},
})
