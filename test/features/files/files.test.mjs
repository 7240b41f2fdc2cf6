import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {BYPASS, failed, ok, play, shell} from '../../support/play.mjs'

const read = (file_path, more) => call('read_file', {file_path, ...more})
const write = (file_path, content) => call('write_file', {file_path, content})
const edit = (file_path, old_string, new_string) => call('edit_file', {file_path, old_string, new_string})
const remove = (file_path) => call('delete_file', {file_path})
const cell = (input, notebook_path = 'n.ipynb') => call('notebook_edit', {notebook_path, ...input})
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

test('read_file pages through text, however it was saved, and shows images', async ({world, model}) => {
  world.write('dos.txt', '\uFEFFone\r\n二\r\nthree')
  world.write('wide.txt', utf16('one\r\n二\r\nthree\r\n'))
  world.write('long.txt', Array.from({length: 2500}, (_, i) => `line ${i + 1}\n`).join(''))
  world.write('dense.txt', `${'😀'.repeat(1500)}\n`.repeat(100))
  world.write('empty', '')
  world.write('shot.jpg', Buffer.from(PNG, 'base64'))
  world.write('huge.png', Buffer.concat([Buffer.from(PNG, 'base64'), Buffer.alloc(4_000_000)]))
  await play({world, model}, [
    [read('dos.txt'), ok(/^1\tone\n2\t二\n3\tthree$/)],
    [read('wide.txt'), ok(/^1\tone\n2\t二\n3\tthree$/)],
    [read('long.txt'), ok(/\n2000\tline 2000\n\(More follows: 2500 lines in all. Go on with offset 2001.\)$/)],
    [read('long.txt', {offset: 2499, limit: 2}), ok(/^2499\tline 2499\n2500\tline 2500$/)],
    [read('long.txt', {offset: 9000}), failed(/only 2500 lines/)],
    [read('dense.txt'), ok(/😀… \[line cut.*\n\(More follows: 100 lines in all. Go on with offset 31/)],
    [read('empty'), ok(/empty/)],
    [read('nothing'), failed(/does not exist.*find_files/)],
    [read('.'), failed(/is a folder.*list_dir/)],
    [read('huge.png'), failed(/over the limit.*Scale it down/)],
    [read('shot.jpg'), ok(/image\/png/)],
  ])
  expect(JSON.stringify(model.requests.at(-1))).toContain(PNG)
})

test('changes keep the encoding, mode and links of a file, and never cover a newer version', async ({world, model}) => {
  const gbk = (word) => Buffer.concat([Buffer.from([0xd6, 0xd0, 0xce, 0xc4]), Buffer.from(` ${word}\r\n`)])
  world.write('gbk.txt', gbk('old'))
  world.write('wide.txt', utf16('a\r\n'))
  world.write('run.sh', 'old', {mode: 0o750})
  fs.symlinkSync('run.sh', world.path('link'))
  fs.linkSync(world.write('first', 'a long old text'), world.path('second'))
  const meddle = () => world.write('new/file.txt', 'theirs!') && write('new/file.txt', 'x')
  await play(
    {world, model},
    [
      [edit('gbk.txt', 'old', 'new'), ok(/^Edited gbk.txt at line 1.$/)],
      [edit('gbk.txt', '\uFFFD', 'x'), failed(/not UTF-8/)],
      [read('wide.txt'), ok(/a/)],
      [write('wide.txt', 'b\nc\n'), ok(/Replaced/)],
      [edit('link', 'old', 'older'), ok(/Edited/)],
      [edit('run.sh', 'older', 'new'), ok(/Edited/)],
      [edit('first', 'a long old text', 'short'), ok(/Edited/)],
      [edit('second', 'short', 'longer'), ok(/Edited/)],
      [write('new/file.txt', 'mine'), ok(/Created new\/file.txt/)],
      [meddle, failed(/changed since you read it. Read it again/)],
      [write('new/file.txt', 'mine'), failed(/changed since/)],
      [read('new/file.txt'), ok(/theirs/)],
      [edit('new/file.txt', 'theirs', 'ours'), ok(/Edited/)],
      [edit('run.sh', '', 'x'), failed(/old_string is empty/)],
      [remove('new'), failed(/is a folder/)],
      [remove('link'), ok(/Deleted link/)],
    ],
    BYPASS,
  )
  expect(fs.readFileSync(world.path('gbk.txt'))).toEqual(gbk('new'))
  expect(fs.readFileSync(world.path('wide.txt'))).toEqual(utf16('b\r\nc\r\n'))
  expect([world.read('run.sh'), fs.statSync(world.path('run.sh')).mode & 0o777]).toEqual(['new', 0o750])
  expect(['first', 'second', 'new/file.txt'].map(world.read)).toEqual(['longer', 'longer', 'ours!'])
  expect(fs.readdirSync(world.dir).sort()).toEqual(['first', 'gbk.txt', 'new', 'run.sh', 'second', 'wide.txt'])
})

test('notebook_edit changes one cell and leaves the text of the others', async ({world, model}) => {
  const code = (id, source) => ({
    cell_type: 'code',
    execution_count: 1,
    id,
    metadata: {},
    outputs: [{text: ['42\n']}],
    source,
  })
  const notebook = {
    cells: [code('a', ['x = 1']), code('b', ['y']), code('c', ['z'])],
    metadata: {scale: 'N'},
    nbformat: 4,
    nbformat_minor: 5,
  }
  const saved = (value) => `${JSON.stringify(value, null, 1).replace('"N"', '1.0')}\n`.replaceAll('\n', '\r\n')
  world.write('n.ipynb', saved(notebook))
  const results = await play({world, model}, [
    [read('n.ipynb'), ok(/^1\t\[code cell, id a\]\n2\tx = 1\n3\t\[output\]\n4\t42\n/)],
    [cell({cell_id: 'b', new_source: '中\nw'}), ok(/Replaced cell b/)],
    [cell({cell_id: 'a', edit_mode: 'insert', cell_type: 'markdown', new_source: '# T'}), ok(/Inserted/)],
    [cell({cell_id: 'c', edit_mode: 'delete'}), ok(/Deleted cell c/)],
    [cell({cell_id: 'zz', new_source: ''}), failed(/no cell "zz". The ids are: a, \w+, b\./)],
  ])
  const id = results[2].text.split(' ')[2]
  const cells = [
    notebook.cells[0],
    {cell_type: 'markdown', id, metadata: {}, source: ['# T']},
    {...code('b', ['中\n', 'w']), execution_count: null, outputs: []},
  ]
  expect(world.read('n.ipynb')).toBe(saved({...notebook, cells}))
})

test('a 1 GB file, a binary file, a FIFO and a 50 MB line get a clear answer from every tool', async ({
  world,
  model,
}) => {
  fs.truncateSync(world.write('giant', 'needle\n'.repeat(20_000)), 1e9)
  world.write('binary', 'needle\0\x01')
  world.write('line', `needle${'x'.repeat(5e7)}\nend\n`)
  execFileSync('mkfifo', [world.path('fifo')])
  const search = (path) => call('search_files', {pattern: 'needle', path})
  const [tooBig, special] = [failed(/over the limit of \d+ bytes.*run_shell/), failed(/not a regular file/)]
  const changes = (file) => [edit(file, 'needle', 'x'), write(file, 'x'), cell({cell_id: 'a', new_source: ''}, file)]
  const names = ['giant', 'binary', 'line', 'fifo']
  const results = await play(
    {world, model},
    [
      [read('giant'), ok(/More follows/)],
      [read('binary'), failed(/binary file of 8 bytes/)],
      [read('line'), ok(/^1\tneedlex+… \[line cut.*\n2\tend$/)],
      [search('giant'), ok(/giant:200:needle\n.*incomplete/)],
      [search('binary'), ok(/^binary: binary file matches$/)],
      [search('.'), ok(/^line:1:needlex{100,400} /)],
      ...[read('fifo'), search('fifo'), ...changes('fifo')].map((reply) => [reply, special]),
      ...[...changes('giant'), ...changes('line')].map((reply) => [reply, tooBig]),
      [edit('binary', 'needle', 'x'), failed(/binary file/)],
      [cell({cell_id: 'a', new_source: ''}, 'binary'), failed(/not a valid Jupyter notebook/)],
      [call('list_dir', {path: 'fifo'}), failed(/not a folder/)],
      [call('find_files', {pattern: '*', path: 'giant'}), failed(/not a folder/)],
      [shell('cat line binary'), ok(/middle 499\d{5} of 50000019 bytes/)],
      [shell('cat fifo', {timeout: 100}), failed(/Timed out/)],
      ...names.map((name) => [remove(name), ok(/Deleted/)]),
    ],
    [...BYPASS, '--no-checkpoint'],
  )
  expect(Math.max(...results.map(({text}) => text.length))).toBeLessThan(31_000)
  expect(fs.readdirSync(world.dir)).toEqual([])
})

test('every tool says so when the working directory is deleted mid-run', async ({world, model}) => {
  const gone = failed(/working directory .* no longer exists/)
  const vanish = () => fs.rmSync(world.dir, {recursive: true}) ?? shell('ls')
  const others = [read('a'), write('a', 'x'), edit('a', 'x', 'y'), remove('a'), call('list_dir')]
  const searches = [call('search_files', {pattern: 'x'}), call('find_files', {pattern: '*'})]
  await play(
    {world, model},
    [vanish, ...others, ...searches].map((reply) => [reply, gone]),
    BYPASS,
  )
  expect(fs.existsSync(world.dir)).toBe(false)
})
