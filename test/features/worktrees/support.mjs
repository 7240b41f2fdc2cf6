import {call} from '../../support/fixtures.mjs'

/** The flags of a run that plays these shell lines. */
export const running = (world, ...lines) => [
  ...world.fake([...lines.map((command) => call('run_shell', {command})), {text: 'ok'}]),
  '--permission-mode',
  'bypassPermissions',
]

export function addSubmodule(world) {
  world.write('~/lib/shared.txt', 'shared')
  const inLibrary = (...args) => world.git('-C', world.path('~/lib'), ...args)
  inLibrary('init', '-q')
  inLibrary('add', '.')
  inLibrary('commit', '-qm', 'Library')
  world.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', world.path('~/lib'), 'lib')
  world.git('commit', '-qm', 'Add the library')
}
