import fs from 'node:fs'
import path from 'node:path'
import type {Project} from '../../config/project.js'
import {CcError} from '../../core/errors.js'
import {tryParseJson, valueAt} from '../../core/json.js'
import {oneLine, plural} from '../../core/text.js'
import {readUserFile, statOf, writeAtomically} from '../../platform/files.js'
import {type Folder, findCommands, folderAt} from '../../platform/project-commands.js'
import {ccMdIn, importOfHidden, notesSectionOf} from './cc-md.js'
import {type Count, countFiles} from './census/layout.js'

export interface Census {
  name: string
  description: string | undefined
  commands: {purpose: string; command: string}[]
  languages: Count[]
  folders: Count[]
}

export interface Initialised extends Census {
  file: string
  /** Where the file that was replaced is kept. */
  backup?: string
}

function manifestField({read}: Folder, key: string): string | undefined {
  const inToml = new RegExp(`^${key}\\s*=\\s*"(.+)"`, 'm').exec(`${read('pyproject.toml')}\n${read('Cargo.toml')}`)?.[1]
  const value = valueAt(tryParseJson(read('package.json')), key) ?? inToml
  return typeof value === 'string' ? oneLine(value, 300) || undefined : undefined
}

async function takeCensus({workspace: {cwd}, host}: Project): Promise<Census> {
  const folder = folderAt(cwd)
  return {
    name: manifestField(folder, 'name') ?? path.basename(cwd),
    description: manifestField(folder, 'description'),
    commands: findCommands(folder),
    ...(await countFiles(cwd, host.env)),
  }
}

function sectionsOf({name, description, commands, languages, folders}: Census): string[] {
  const list = (heading: string, items: string[]): string[] =>
    items.length > 0 ? [`## ${heading}\n\n${items.map((item) => `- ${item}`).join('\n')}`] : []
  const commandLines = commands.map(({purpose, command}) => `${purpose}: \`${command}\``)
  const folderLines = folders.map((folder) => `\`${oneLine(folder.name)}/\`: ${plural(folder.files, 'file')}`)
  const written = languages.slice(0, 4).map((language) => language.name)
  return [
    `# ${name}`,
    ...(description ? [description] : []),
    ...(written.length > 0 ? [`Written in ${written.join(', ')}.`] : []),
    ...list('Commands', commandLines),
    ...list('Layout', folderLines),
  ]
}

function keepCopy(file: string): string {
  let backup = `${file}.bak`
  for (let serial = 2; fs.lstatSync(backup, {throwIfNoEntry: false}); serial++) backup = `${file}.bak${serial}`
  fs.copyFileSync(file, backup, fs.constants.COPYFILE_EXCL)
  return backup
}

/** Writes the working directory's cc.md from its own files, without a model. */
export async function initProject(project: Project, force: boolean): Promise<Initialised> {
  const {cwd} = project.workspace
  const file = ccMdIn(cwd, project)
  if (statOf(file) && !force)
    throw new CcError(`${file} exists already. Add --force to write it anew; its notes and a copy are kept.`)
  const old = readUserFile(file)
  const census = await takeCensus(project)
  const text = `${[...importOfHidden(cwd), ...sectionsOf(census), ...notesSectionOf(old ?? '')].join('\n\n')}\n`
  const backup = old !== undefined && old !== text ? keepCopy(file) : undefined
  writeAtomically(file, text, {shared: true})
  return {file, backup, ...census}
}

export function describeInit({file, backup, commands}: Initialised): string {
  return [
    `Wrote ${file}. New conversations load it.`,
    ...commands.map(({purpose, command}) => `  ${purpose.padEnd(10)}${command}`),
    commands.length > 0 ? 'These were read from its files, not run.' : 'No build or test command was found: add yours.',
    ...(backup ? [`The file that it replaces is now ${backup}.`] : []),
  ].join('\n')
}
