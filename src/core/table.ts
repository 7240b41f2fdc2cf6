import {cellsOf} from './width.js'

/** Rows as aligned columns; the columns listed in `alignRight` hold numbers. */
export function formatTable(rows: string[][], alignRight: number[] = []): string {
  const widths: number[] = []
  for (const row of rows) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cellsOf(cell))
  const pad = (cell: string, column: number): string => {
    const gap = ' '.repeat((widths[column] ?? 0) - cellsOf(cell))
    return alignRight.includes(column) ? gap + cell : cell + gap
  }
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n')
}
