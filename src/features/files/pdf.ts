import {CcError, messageOf} from '../../core/errors.js'

const MAX_PDF_PAGES = 20

function rangeOf(pages: string | undefined, total: number): [first: number, last: number] {
  const [, from, to = from] = /^\s*(\d+)\s*(?:-\s*(\d*)\s*)?$/.exec(pages ?? '1-') ?? []
  const [first, last] = [Number(from), Math.min(Number(to || total), total)]
  if (!(first >= 1 && first <= last)) throw new CcError(`pages must be such as "3" or "1-5", from 1 to ${total}.`)
  return [first, Math.min(last, first + MAX_PDF_PAGES - 1)]
}

/** The text of some pages, each under a heading. Text suits every provider, which a PDF itself does not. */
export async function pdfText(bytes: Buffer, name: string, pages: string | undefined): Promise<string> {
  const {getDocumentProxy} = await import('unpdf')
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {verbosity: 0}).catch((error: unknown) => {
    throw new CcError(
      `${name} cannot be read as a PDF: ${messageOf(error).replace(/\.?$/, '.')} Ask the user for another copy.`,
    )
  })
  try {
    const [first, last] = rangeOf(pages, pdf.numPages)
    const parts: string[] = []
    for (let number = first; number <= last; number++) {
      const {items} = await (await pdf.getPage(number)).getTextContent()
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('')
      parts.push(
        `[page ${number} of ${pdf.numPages}]`,
        text.trim() || '(No text. If it is a scan, make an image of it with pdftoppm and read that.)',
      )
    }
    if (last < pdf.numPages) parts.push(`(For more, give pages "${last + 1}-".)`)
    return parts.join('\n')
  } finally {
    await pdf.loadingTask.destroy()
  }
}
