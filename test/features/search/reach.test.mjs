import fs from 'node:fs'
import {call, test} from '../../support/fixtures.mjs'
import {ok, play} from '../../support/play.mjs'

test('a search spans lines, whatever their ends', async ({world, model}) => {
  world.write('a.txt', 'one\r\ntwo\r\nthree\r\n')
  await play({world, model}, [
    [call('search_files', {pattern: 'one\\ntwo'}), ok(/^a.txt:1:one\na.txt:2:two$/)],
    [call('search_files', {pattern: 'two.*three', multiline: true}), ok(/^a.txt:2:two\na.txt:3:three$/)],
  ])
})

test('a search names the linked folder that it skipped', async ({world, model}) => {
  world.write('store/intro.md', 'x')
  fs.symlinkSync('store', world.path('docs'))
  await play({world, model}, [
    [call('find_files', {pattern: 'docs/**/*.md'}), ok(/Linked folders were skipped: docs\./)],
    [call('find_files', {pattern: '*.md', path: 'docs'}), ok(/intro.md$/)],
  ])
})
