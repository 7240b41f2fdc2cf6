// The reference pages, written from the built CLI so that they cannot drift from it.
import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

const NOTICE = '<!-- Written by "npm run build". Change the commands, not this page. -->'
/** Commands with more flags than this share those of `cc agent`, which are listed once. */
const MANY_FLAGS = 25

const cell = (text = '') => text.replaceAll('|', '\\|').replaceAll('\n', ' ')
const code = (text) => `\`${cell(text)}\``
const prose = (text) => cell(text).replaceAll('<', '&lt;')
const table = (heads, rows) =>
  rows.length === 0 ? [] : [[heads, heads.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')]

function flagRow({name, char, type, allowNo, helpValue, options, multiple, description, summary}) {
  const value = type === 'option' ? ` ${helpValue ?? options?.join('|') ?? 'VALUE'}${multiple ? '…' : ''}` : ''
  return [code(`${char ? `-${char}, ` : ''}--${allowNo ? '[no-]' : ''}${name}${value}`), prose(summary ?? description)]
}

function section(command, agentFlags) {
  const args = Object.values(command.args)
  const all = Object.values(command.flags).filter(({hidden}) => !hidden)
  const isShared = (flag) => agentFlags[flag.name]?.description === flag.description
  const flags = command.id !== 'agent' && all.length > MANY_FLAGS ? all.filter((flag) => !isShared(flag)) : all
  const aliases = (command.aliases ?? []).map((alias) => code(`cc ${alias.replaceAll(':', ' ')}`))
  const examples = (command.examples ?? []).map((example) =>
    (example.command ?? example)
      .replace('<%= config.bin %>', 'cc')
      .replace('<%= command.id %>', command.id.replaceAll(':', ' ')),
  )
  return [
    `## cc ${command.id.replaceAll(':', ' ')}`,
    `${prose(command.summary ?? command.description).replace(/\.$/, '')}.${aliases.length > 0 ? ` Also ${aliases.join(', ')}.` : ''}`,
    ...table(
      ['Argument', 'Meaning'],
      [
        ...args.map(({name, required, description}) => [
          code(required ? name.toUpperCase() : `[${name.toUpperCase()}]`),
          prose(description),
        ]),
        ...flags.map(flagRow),
      ],
    ),
    ...(flags.length < all.length
      ? ['It also takes the model, permission, limit, context and connection flags of `cc agent`.']
      : []),
    `\`\`\`sh\n${examples.join('\n')}\n\`\`\``,
  ]
}

export function commandReference(manifests) {
  const commands = manifests
    .flatMap((text) => Object.values(JSON.parse(text).commands))
    .filter(({hidden}) => !hidden)
    .sort((a, b) => (a.id < b.id ? -1 : 1))
  const agentFlags = commands.find(({id}) => id === 'agent').flags
  const intro = '`cc help` and `cc autocomplete`, which sets up shell completion, come from oclif.'
  return `${['# Command reference', NOTICE, intro, ...commands.flatMap((command) => section(command, agentFlags))].join('\n\n')}\n`
}

export function slashReference(root) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'cc-reference-'))
  try {
    const argv = [path.join(root, 'bin', 'run.js'), 'slash', 'list', '--json']
    const commands = JSON.parse(execFileSync(process.execPath, argv, {cwd: home, env: {HOME: home}}))
    const row = ({name, aliases, usage, description}) => [
      [code(`/${name}${usage ? ` ${usage}` : ''}`), ...aliases.map((alias) => code(`/${alias}`))].join(', '),
      prose(description),
    ]
    const sections = [...new Set(commands.map(({category}) => category))].flatMap((category) => [
      `## ${category}`,
      ...table(['Command', 'Does'], commands.filter((command) => command.category === category).map(row)),
    ])
    const intro = 'These ship with `cc`. [Slash commands](slash-commands.md) explains how to add your own.'
    return `${['# Slash command reference', NOTICE, intro, ...sections].join('\n\n')}\n`
  } finally {
    fs.rmSync(home, {recursive: true, force: true})
  }
}
