// Preloaded into server-everything, which would listen on every interface, and does not say which port it got.
const {Server} = require('node:http')

const {listen} = Server.prototype
Server.prototype.listen = function (port) {
  return listen.call(this, Number(port), '127.0.0.1', () => process.send(this.address().port))
}
process.on('disconnect', () => process.exit())
