// A language server that calls each line with BAD in it an error. Its argument names a way to misbehave.
const fs = require('node:fs')
const {createProtocolConnection} = require('vscode-languageserver-protocol/node')

const [mode] = process.argv.slice(2)
fs.writeFileSync(process.env.PID_FILE, String(process.pid))
process.on('SIGTERM', () => {})
setInterval(() => {}, 1000)
if (mode === 'dead') process.exit(3)
if (mode === 'garbled') process.stdout.write('Welcome to the server\r\n\r\n')

const rpc = createProtocolConnection(process.stdin, process.stdout)
const rangeAt = (line) => ({start: {line, character: 0}, end: {line, character: 1}})
function publish({uri, version}, text) {
  const diagnostics = text
    .split('\n')
    .flatMap((each, line) => (each.includes('BAD') ? {range: rangeAt(line), severity: 1, message: 'bad word'} : []))
  if (mode !== 'silent') rpc.sendNotification('textDocument/publishDiagnostics', {uri, version, diagnostics})
}
rpc.onRequest('initialize', () => ({capabilities: {}}))
rpc.onNotification('textDocument/didOpen', ({textDocument}) => publish(textDocument, textDocument.text))
rpc.onNotification('textDocument/didChange', (change) => publish(change.textDocument, change.contentChanges[0].text))
rpc.onRequest('textDocument/references', ({textDocument: {uri}}) =>
  [uri, new URL('secret.x', uri).href].map((each) => ({uri: each, range: rangeAt(0)})),
)
rpc.listen()
