import type ipaddr from 'ipaddr.js'
import type {Effect} from '../../core/tool.js'

/** Whether a host, as a URL or a look-up spells it, is off the public internet. Other names need a look-up first. */
export function isPrivateHost(host: string): boolean {
  const bare = host.replace(/^\[|\]$|\.+$/g, '')
  if (/(^|\.)localhost$/i.test(bare)) return true
  // Required here and not imported, so that a run that fetches nothing never evaluates the library.
  const ip = require('ipaddr.js') as typeof ipaddr
  if (!ip.isValid(bare)) return false
  const address = ip.process(bare)
  const bytes = address.toByteArray()
  // On a network with NAT64, every IPv4 site has an address of this form.
  if (address.kind() === 'ipv6' && address.match(ip.parseCIDR('64:ff9b::/96')))
    return isPrivateHost(bytes.slice(12).join('.'))
  const isAllocated = address.kind() === 'ipv4' || address.match(ip.parseCIDR('2000::/3'))
  return !isAllocated || address.range() !== 'unicast'
}

export function fetchEffect(url: string): Effect {
  return {kind: 'fetch', url, isPrivate: URL.canParse(url) && isPrivateHost(new URL(url).hostname)}
}
