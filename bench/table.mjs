// Prints a benchmark's rows as a Markdown table.
import os from 'node:os'
import {median} from './kit.mjs'

export const HEADING = `${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${process.platform}, Node ${process.version}

| Work | Median | Range | Target (at most) |
|---|--:|--:|---|`

const figure = (value) =>
  value >= 1000 ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(3)))

export function line({work, value, unit, target}) {
  const samples = [value].flat()
  const middle = median(samples)
  const range = samples.length > 1 ? `${figure(Math.min(...samples))}–${figure(Math.max(...samples))}` : ''
  const verdict = target === undefined ? '' : `${figure(target)}, ${middle <= target ? 'met' : '**missed**'}`
  return `| ${work} | ${figure(middle)} ${unit} | ${range} | ${verdict} |`
}
