import path from 'node:path'
import type {Bundle, DefinitionKind} from '../core/bundle.js'
import {messageOf, UsageError} from '../core/errors.js'
import type {TurnDenial} from '../core/permissions.js'
import {oneLine} from '../core/text.js'
import {listFolder, readUserFile, resolveLinks, statOf} from '../platform/files.js'
import {ancestorsOf, isInside} from '../platform/paths.js'
import {type Fields, fieldKey, GRANTING_FIELDS, parseFrontmatter, stringField, toolListField} from './frontmatter.js'
import {checkRestrictions} from './frontmatter-check.js'
import {SET_UP_FOLDERS} from './layers.js'
import {type Project, readsFrom} from './project.js'

const MAX_DEFINITION_BYTES = 1024 * 1024
const MAX_FOLDER_DEPTH = 10

export type {DefinitionKind}

/** A macro, skill, sub-agent or output style: one Markdown file. */
export interface Definition {
  /** `a/b.md` is `a:b`, and a skill is named by its folder. An agent's or style's `name` field comes first. */
  name: string
  /** Set where `name` is `plugin:name`, as Claude Code has it for the parts of its plugins. */
  shortName?: string
  file: string
  source: 'project' | 'user' | 'plugin' | 'builtin'
  plugin?: string
  /** What `${CLAUDE_PLUGIN_ROOT}` and its like stand for in a plugin's file. */
  pluginVariables?: Record<string, string>
  fields: Fields
  body: string
  trusted: boolean
  /** The fields that were dropped because the project is not trusted. */
  withheld: string[]
  /** It is in a folder that other agents share, which trust does not cover, so it can grant nothing. */
  isShared?: boolean
  /** The fields that look like restrictions, and have no effect on this kind of definition. */
  unenforced: string[]
}

export interface Definitions {
  /** Project, user, plugin, then built-in. A name may occur more than once: the first should win. */
  definitions: Definition[]
  /** One sentence for each file that could not be loaded, beginning with its path. */
  problems: string[]
}

type Origin = Pick<Definition, 'source' | 'plugin' | 'pluginVariables' | 'trusted' | 'isShared'> &
  Pick<Bundle, 'paths'> & {folder: string}

const MARKDOWN = /\.md$/i
const SKILL_FILE = /^skill\.md$/i
const PLUGIN_VARIABLE = /\$\{(CLAUDE_PLUGIN_\w+)\}/g

function originsOf(project: Project, kind: DefinitionKind): Origin[] {
  const {claudeHome, legacyHome, packageRoot, home} = project.host.places
  const {cwd, gitRoot = cwd} = project.workspace
  const sharedIn = (folder: string, source: Origin['source'], trusted: boolean): Origin[] =>
    kind === 'skills' ? [{folder: path.join(folder, '.agents'), source, trusted, isShared: true}] : []
  const personal = [claudeHome, legacyHome]
  const origins: Origin[] = [
    ...SET_UP_FOLDERS.map((name) => path.join(project.workspace.projectRoot, name))
      .filter((folder) => !personal.includes(resolveLinks(folder)))
      .map((folder): Origin => ({folder, source: 'project', trusted: project.trust.trusted})),
    ...ancestorsOf(cwd)
      .filter((folder) => isInside(gitRoot, folder) && folder !== home)
      .flatMap((folder) => sharedIn(folder, 'project', project.trust.trusted)),
    ...personal.map((folder): Origin => ({folder, source: 'user', trusted: true})),
    ...sharedIn(home, 'user', true),
    ...project.bundles.flatMap(({plugin, root, paths, variables, folder = paths && root}): Origin[] =>
      folder
        ? [
            {
              plugin,
              folder,
              paths,
              pluginVariables: {CLAUDE_PLUGIN_ROOT: root ?? folder, ...variables},
              source: 'plugin',
              trusted: true,
            },
          ]
        : [],
    ),
    {folder: packageRoot, source: 'builtin', trusted: true},
  ]
  const isShipped = ({source, folder}: Origin): boolean =>
    source === 'builtin' || (source === 'plugin' && isInside(path.join(packageRoot, 'plugins'), folder))
  const {options, safeMode} = project
  return origins.filter((origin) => (safeMode && !options.bare ? isShipped(origin) : readsFrom(options, origin.source)))
}

interface Walk {
  kind: DefinitionKind
  /** Runs a step, and turns its failure into a problem with that path. */
  attempt(file: string, step: () => void): void
  found(file: string, names: string[], linked: boolean): void
}

/** `above` holds the real paths of the folders that lead here, so that a link back to one is not followed. */
function walk(folder: string, names: string[], above: string[], visitor: Walk): void {
  const entries = listFolder(folder).sort((a, b) => (a.name < b.name ? -1 : 1))
  if (entries.length === 0) return
  const real = resolveLinks(folder)
  if (above.includes(real)) return
  if (names.length > MAX_FOLDER_DEPTH) throw new UsageError(`it is over ${MAX_FOLDER_DEPTH} folders deep. Move it up.`)
  const skill = visitor.kind === 'skills' && names.length > 0 && entries.find(({name}) => SKILL_FILE.test(name))
  for (const entry of skill ? [skill] : entries) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue
    const file = path.join(folder, entry.name)
    const linked = entry.isSymbolicLink()
    visitor.attempt(file, () => {
      const target = linked ? statOf(file) : entry
      if (!target) throw new UsageError('it is a link to nothing. Repair or remove it.')
      if (skill) visitor.found(file, names, linked)
      else if (target.isDirectory()) walk(file, [...names, entry.name], [...above, real], visitor)
      else if (visitor.kind !== 'skills' && MARKDOWN.test(entry.name))
        visitor.found(file, [...names, entry.name.replace(MARKDOWN, '')], linked)
    })
  }
}

/** A path that a plugin lists is one file, one skill's folder, or a folder of them. */
function walkListed(place: string, visitor: Walk): void {
  const isSkill = visitor.kind === 'skills'
  const nameOf = (file: string): string[] => [path.basename(isSkill ? path.dirname(file) : file).replace(MARKDOWN, '')]
  const skill = isSkill && listFolder(place).find(({name}) => SKILL_FILE.test(name))
  const file = skill ? path.join(place, skill.name) : place
  if (statOf(file)?.isFile()) visitor.found(file, nameOf(file), false)
  else walk(place, [], [], visitor)
}

function read(file: string, names: string[], kind: DefinitionKind, origin: Origin): Definition {
  const {source, plugin, pluginVariables, trusted, isShared} = origin
  const text = readUserFile(file, MAX_DEFINITION_BYTES) ?? ''
  if (text.includes('\0')) throw new UsageError('it is not text. Save it as UTF-8.')
  const {body, fields: written} = parseFrontmatter(text)
  if (body === '' && written.size === 0) throw new UsageError('it is empty. Write its text, or remove it.')
  const unenforced = checkRestrictions(kind, written, body)
  const fields = new Map(written)
  const withheld = trusted && !isShared ? [] : GRANTING_FIELDS.filter((key) => fields.delete(fieldKey(key)))
  const ownName = kind === 'agents' || kind === 'output-styles' ? stringField(fields, 'name') : undefined
  // The folder of a plugin that is one skill is named by its version or its id.
  const isWholePlugin = origin.paths && kind === 'skills' && path.dirname(file) === origin.folder
  const name = ownName ?? (isWholePlugin ? plugin : undefined) ?? names.join(':').normalize()
  const fill = (written: string, variable: string): string => pluginVariables?.[variable] ?? written
  return {
    ...(origin.paths && plugin && kind !== 'commands' ? {name: `${plugin}:${name}`, shortName: name} : {name}),
    file,
    source,
    plugin,
    pluginVariables,
    fields,
    // Commands and skills fill it in with their other placeholders, which quotes it in a shell line.
    body: plugin && kind !== 'commands' && kind !== 'skills' ? body.replace(PLUGIN_VARIABLE, fill) : body,
    trusted,
    withheld,
    isShared,
    unenforced,
  }
}

/** Every definition of one kind. A file that is broken is named in `problems`, and hides no other. */
export function loadDefinitions(project: Project, kind: DefinitionKind): Definitions {
  return readDefinitions(originsOf(project, kind), kind)
}

export function readDefinitions(origins: readonly Origin[], kind: DefinitionKind): Definitions {
  const definitions: Definition[] = []
  const problems: string[] = []
  const attempt: Walk['attempt'] = (file, step) => {
    try {
      step()
    } catch (error) {
      problems.push(`${file} was skipped: ${messageOf(error).replace(`${file} `, 'it ')}`)
    }
  }
  for (const origin of origins) {
    if (origin.source === 'builtin' && kind !== 'skills') continue
    const found: Walk['found'] = (file, names, linked) => {
      // Otherwise a cloned project could have a private key sent to the model as a macro.
      if (linked && !origin.trusted && !MARKDOWN.test(resolveLinks(file)))
        throw new UsageError('it links to a file that is not Markdown. Run `cc trust` if that is meant.')
      if (origin.paths && definitions.some((each) => each.file === file)) return
      definitions.push(read(file, names, kind, origin))
    }
    const folder = path.join(origin.folder, kind)
    const visitor = {kind, attempt, found}
    if (!origin.paths) attempt(folder, () => walk(folder, [], [], visitor))
    for (const place of origin.paths?.[kind] ?? []) attempt(place, () => walkListed(place, visitor))
  }
  return {definitions, problems}
}

/** The `description` field on one line, or else the first line of the body. */
export function summaryOf({fields, body}: Definition, length = 200): string {
  return oneLine(stringField(fields, 'description') ?? body.split('\n', 1)[0]?.replace(/^#+\s*/, '') ?? '', length)
}

/** What a macro's or a skill's `disallowed-tools` deny while it is in use. */
export function denialsOf({fields, file}: Definition): TurnDenial[] {
  return (toolListField(fields, 'disallowed-tools') ?? []).map((rule) => ({rule, source: file}))
}

export function describeUnenforced({unenforced, file}: Definition): string[] {
  return unenforced.map(
    (name) => `The ${name} of ${file} ${name.endsWith('s') ? 'are' : 'is'} not enforced. Use deny rules instead.`,
  )
}
