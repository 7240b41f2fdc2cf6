// Preloaded into the suite, whose servers would listen on every interface.
const dns = require('node:dns')
const {Server} = require('node:net')

const {listen} = Server.prototype
Server.prototype.listen = function (port, ...rest) {
  // The suite reads its port straight after this call, so the address must be found at once.
  const {lookup} = dns
  dns.lookup = (address, options, found) =>
    options.all ? found(null, [{address, family: 4}]) : found(null, address, 4)
  try {
    return listen.call(this, port, '127.0.0.1', ...rest)
  } finally {
    dns.lookup = lookup
  }
}
