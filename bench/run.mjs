// npm run bench -- [CASE…] [--rounds N] [--peers [--keep FOLDER]]
// A case is a file in cases/ that gives rows of {work, value, unit, target}. A value may be a list of samples.
import fs from 'node:fs'
import {parseArgs} from 'node:util'
import {createKit} from './kit.mjs'
import {rerunBesidePeers} from './peers.mjs'
import {HEADING, line} from './table.mjs'

const {values: options, positionals} = parseArgs({
  allowPositionals: true,
  options: {rounds: {type: 'string', default: '10'}, peers: {type: 'boolean'}, keep: {type: 'string'}},
})
const known = fs.readdirSync(new URL('cases', import.meta.url)).map((file) => file.replace(/\.mjs$/, ''))
const unknown = positionals.find((name) => !known.includes(name))
if (unknown) {
  console.error(`There is no case "${unknown}". Choose from: ${known.join(', ')}.`)
  process.exit(2)
}

const peers = process.env.BENCH_PEERS
if (options.peers && !peers)
  try {
    process.exit(rerunBesidePeers(process.argv.slice(2), options.keep))
  } catch (error) {
    console.error(error.message)
    process.exit(2)
  }

console.log(HEADING)
for (const name of positionals.length > 0 ? positionals : known) {
  const kit = createKit({rounds: Number(options.rounds), peers})
  try {
    const {default: measure} = await import(`./cases/${name}.mjs`)
    for (const row of await measure(kit)) console.log(line(row))
  } catch (error) {
    console.error(`The case "${name}" failed: ${error.message}`)
    process.exitCode = 1
  } finally {
    await kit.close()
  }
}
