// The licences of the packages that a build has bundled, which must travel with their code.
import fs from 'node:fs'
import path from 'node:path'

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/

export const packageOf = (input) => PACKAGE_FOLDER.exec(input)?.[0].replace(/.*node_modules\//, '') ?? []

function noticeOf(folder) {
  const {name, version, license} = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'))
  const texts = fs
    .readdirSync(folder, {withFileTypes: true})
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice|third-?party)/i.test(entry.name))
    .map((entry) => fs.readFileSync(path.join(folder, entry.name), 'utf8').trim())
  return [`${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n')
}

/** `metafiles` are esbuild's, with paths from `root`. */
export function writeLicenses(root, metafiles) {
  const inputs = metafiles.flatMap(({outputs}) => Object.values(outputs).flatMap((piece) => Object.keys(piece.inputs)))
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input.replace(/^\(disabled\):/, '')) ?? []))
  const notices = new Set([...folders].map((folder) => noticeOf(path.resolve(root, folder))))
  fs.writeFileSync(
    path.join(root, 'dist', 'LICENSES.txt'),
    `${[...notices].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`,
  )
}
