import type {Listing, Node, Stamp} from './nodes.js'

/** Nearly every entry is a file with a stamp, so that one has a short form. */
type Row = [name: string, node: Node] | [name: string, hash: string, mode: number, ...stamp: Stamp]

export function encodeListing(listing: Listing): Buffer {
  const rows: Row[] = []
  for (const [name, node] of listing) {
    const stamp = node.kind === 'file' ? node.stamp : undefined
    if (node.kind !== 'file' || !stamp) rows.push([name, node])
    else rows.push([name, node.hash, node.mode, stamp[0], stamp[1], stamp[2], stamp[3]])
  }
  return Buffer.from(JSON.stringify(rows))
}

export function decodeListing(bytes: Buffer): Listing {
  const listing = new Map<string, Node>()
  for (const row of JSON.parse(bytes.toString()) as Row[])
    listing.set(
      row[0],
      row.length === 2 ? row[1] : {kind: 'file', hash: row[1], mode: row[2], stamp: [row[3], row[4], row[5], row[6]]},
    )
  return listing
}
