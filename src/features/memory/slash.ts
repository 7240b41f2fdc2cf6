import {saysYes} from '../../core/approver.js'
import {UsageError} from '../../core/errors.js'
import {formatTable} from '../../core/table.js'
import {oneLine, plural} from '../../core/text.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {expectNoArguments, subcommands, wholeArgument} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {loadSkills} from '../skills/index.js'
import {loadMemory} from './chain.js'
import {memoryOf, TASK} from './extension.js'
import {addNote, changeNotes, notesFile, readNotes} from './notes.js'
import {clearProfile, profileFile, readProfile, writeProfile} from './profile.js'
import {describeChain} from './report.js'

const chainOf = (conversation: Conversation) => loadMemory(conversation.project, (path) => conversation.mayRead(path))
const notesOf = ({project}: Conversation) => readNotes(notesFile(project))

function overview({conversation}: SlashCall): SlashOutcome {
  const notes = `${plural(notesOf(conversation).length, 'note')}: /memory list shows them, /memory add writes one.`
  return {text: `${describeChain(chainOf(conversation), conversation.project)}\n\n${notes}`}
}

function list({conversation}: SlashCall): SlashOutcome {
  const rows = notesOf(conversation).map(({category, text}, index) => [
    String(index + 1),
    category,
    oneLine(text, 1000),
  ])
  return {text: formatTable(rows, [0]) || 'No notes. Type /memory add <category> <text>.'}
}

async function add({args, words, conversation}: SlashCall): Promise<SlashOutcome> {
  const [category, ...rest] = words
  if (!category || rest.length === 0)
    throw new UsageError('Give a category and the note, as in: /memory add deploy Staging needs the VPN')
  const text = args.startsWith(category) ? args.slice(category.length).trim() : rest.join(' ')
  await addNote(conversation.project, {category, text: wholeArgument({args: text, words: rest})})
  return {text: `Noted under ${category}.`}
}

async function remove({args, conversation}: SlashCall): Promise<SlashOutcome> {
  let removed = ''
  await changeNotes(conversation.project, (notes) => {
    const note = /^\d+$/.test(args) ? notes[Number(args) - 1] : undefined
    if (!note) throw new UsageError(`There is no note number "${args}". /memory list shows the numbers.`)
    removed = note.text
    return notes.filter((other) => other !== note)
  })
  return {text: `Removed: ${removed}`}
}

async function clear({args, conversation, channel: {approver, signal}}: SlashCall): Promise<SlashOutcome> {
  const count = notesOf(conversation).length
  if (count === 0) return {text: 'There are no notes to remove.'}
  if (args !== '--force') {
    if (!approver) throw new UsageError(`This removes ${plural(count, 'note')}. Type /memory clear --force to do so.`)
    if (!(await saysYes(approver, `Remove ${plural(count, 'note')}?`, signal))) return {text: 'The notes were kept.'}
  }
  await changeNotes(conversation.project, () => [])
  return {text: `Removed ${plural(count, 'note')}. The memory files are unchanged.`}
}

export const memory = subcommands('memory', {files: overview, list, add, remove, clear})

export const profile = subcommands('profile', {
  show: ({conversation}) => ({
    text: readProfile(conversation.project.host.places) || 'No profile. Type /profile set <text>.',
  }),
  path: ({conversation}) => ({text: profileFile(conversation.project.host.places)}),
  set(call) {
    const {places} = call.conversation.project.host
    if (call.args === '') throw new UsageError('Say who you are, as in: /profile set I write Go, and am new to React')
    writeProfile(places, wholeArgument(call))
    return {text: `Saved in ${profileFile(places)}.`}
  },
  clear({conversation}) {
    clearProfile(conversation.project.host.places)
    return {text: 'The profile is cleared.'}
  },
})

export function task(call: SlashCall): SlashOutcome {
  const {state} = call.conversation.session
  if (call.args !== '') state.set(TASK, call.args.toLowerCase() === 'clear' ? '' : wholeArgument(call))
  const objective = state.get<string>(TASK)
  return {text: objective ? `Task: ${objective}` : 'No task is set. Type /task <objective>.'}
}

export async function reindex({args, conversation}: SlashCall): Promise<SlashOutcome> {
  expectNoArguments('reindex', args)
  const {notes, termCount} = await conversation.use(memoryOf).index({rebuild: true})
  return {text: `Indexed ${plural(notes.length, 'note')}, with ${plural(termCount, 'term')}.`}
}

export function stats({args, conversation}: SlashCall): SlashOutcome {
  expectNoArguments('stats', args)
  const {session, project} = conversation
  const {files} = chainOf(conversation)
  const characters = files.reduce((sum, {text}) => sum + text.length, 0)
  const results = session.branch.entries.flatMap((entry) =>
    entry.type === 'message' ? entry.message.content.filter((block) => block.type === 'tool_result') : [],
  )
  const rows = [
    ['Memory files', `${files.length}, with ${plural(characters, 'character')}`],
    ['Notes', String(notesOf(conversation).length)],
    ['Profile', readProfile(project.host.places) ? 'set' : 'none'],
    ['Skills', String(loadSkills(project).skills.length)],
    ['Task', oneLine(session.state.get<string>(TASK) || 'none')],
    ['Tool calls', `${results.length}, of which ${results.filter(({isError}) => isError).length} failed`],
  ]
  return {text: formatTable(rows)}
}
