import fs from 'node:fs'
import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {jsonLines} from '../../support/world.mjs'
import {judgeIn, writeSampleProject} from './support.mjs'

const CASES = jsonLines(fs.readFileSync(new URL('cases.jsonl', import.meta.url), 'utf8'))

test('every sample case gets its verdict', async ({world}) => {
  writeSampleProject(world)
  for (const {kind, permissions, mode, tool, input, expect: wanted} of CASES) {
    const {decision, reason} = await judgeIn(world, {permissions, mode})(input, tool)
    expect.soft(wanted === 'not-allow' ? ['ask', 'deny'] : [wanted], `${kind}: ${input}: ${reason}`).toContain(decision)
  }
})

/** Each entry of `wanted` is a decision with its shell lines, or with `[input, tool]` pairs. */
async function expectVerdicts(judge, wanted) {
  for (const [decision, inputs] of Object.entries(wanted))
    for (const input of inputs) {
      const verdict = await judge(...[input].flat())
      expect.soft(verdict.decision, `${input}: ${verdict.reason}`).toBe(decision)
    }
}

test('everyday read-only lines need no question, and their look-alikes do', async ({world}) => {
  writeSampleProject(world)
  await expectVerdicts(judgeIn(world), {
    allow: [
      ...['git log --oneline -5', 'git diff HEAD~1 -- src', 'git branch -a', 'git show HEAD:src/a.js', 'rg -n foo src'],
      ...["sed -n '1,20p' src/a.js", "awk '{print $1}' src/a.js | sort | uniq -c", 'node --version', 'which node'],
      ...['for f in src/*.js; do echo "$f"; done', 'cd src && cat a.js', '[ -f x ] && echo y || echo n', 'echo $HOME'],
      ...['find src -name "*.js" -type f', 'ls -la 2>&1 >/dev/null', 'test -n "$GITHUB_TOKEN" && echo set', 'ls -R'],
    ],
    ask: [
      ...['sort -o src/a.js src/a.js', "sed 'w out' src/a.js", 'git branch -D x', 'git diff --output=x', 'ls | tee x'],
      ...['rg --pre ./x foo', `awk 'BEGIN{system("x")}'`, 'cat "$FILE"', 'cd / && cat etc/hostname', './ls', 'ls `x`'],
      ...['PATH=. ls', 'find . -exec x {} +', 'cat <(make)', 'cat <<E\n$(make)\nE', 'cat ../outside', 'ls; ('],
    ],
  })
})

test('deny rules and the guard hold in the bypass mode, however a line reaches its target', async ({world}) => {
  writeSampleProject(world)
  const permissions = {deny: ['Bash(git push:)', 'Read(./secrets/**)', 'Edit(src/a.js)', 'Bash(rm -rf:*)']}
  await expectVerdicts(judgeIn(world, {permissions, mode: 'autopilot'}), {
    deny: [
      ...['echo | xargs git push', 'sudo env A=1 git push', '(git push) &', 'if true; then git push; fi', 'rm -fr x'],
      ...[
        'eval "git push"',
        'g\\it push',
        'git {push,}',
        'x=$(git push)',
        'bash <<E\ngit push\nE',
        'git --no-pager push',
      ],
      ...[
        'ls secrets',
        'cat sec*/k.txt',
        'cd secrets && cat k.txt',
        'grep -r x .',
        'cp -r . ../copy',
        'cat < shortcut/k.txt',
      ],
      ...[
        'git show HEAD:secrets/k.txt',
        'tar cf x.tar secrets',
        'echo > src/a.js',
        'mv src lib',
        'sed -i s/a/b/ src/*.js',
      ],
      ...['rm -r "$HOME"', 'rm -r /*', 'mkfs.ext4 /dev/sda1', 'dd if=x of=/dev/sda'],
    ],
    ask: [
      ...['cat .en?', 'source .env', 'cat $HOME/.ssh/id_rsa', 'cat ~/.cc/config.json', 'cat /proc/self/environ'],
      ...[
        'printenv',
        'set',
        'export -p',
        'printenv NPM_TOKEN',
        'node -p process.env',
        'git $VERB',
        ['a.pem', 'read_file'],
      ],
    ],
    allow: ['git commit -m "git push"', 'grep -r x src', 'cat .env.example', 'printenv PATH', 'env A=1 make', 'ls'],
  })
  await expectVerdicts(judgeIn(world, {env: {CC_CREDENTIAL_GUARD: '0'}}), {allow: ['cat .env', 'env']})
})

test('the sandbox lifts the medium and high tiers, and nothing else', async ({world}) => {
  writeSampleProject(world)
  const permissions = {ask: ['Bash(make:*)'], deny: ['Bash(cargo:*)']}
  await expectVerdicts(judgeIn(world, {permissions, sandboxed: true}), {
    allow: ['npm test', 'node -e 1', 'git push'],
    ask: ['make', 'rm x', 'curl https://example.test', 'cat .env', 'cc trust'],
    deny: ['cargo test', 'rm -rf /'],
  })
  await expectVerdicts(judgeIn(world, {mode: 'plan', sandboxed: true, permissions: {allow: ['Bash', 'Edit']}}), {
    allow: ['ls'],
    deny: ['npm test', ['src/a.js', 'edit_file']],
  })
  await expectVerdicts(judgeIn(world, {settings: {autoMode: {classifyAllShell: true}}}), {ask: ['ls']})
  await expectVerdicts(judgeIn(world, {mode: 'dontAsk'}), {allow: ['ls'], deny: ['make']})
})

test('a suggestion lets its call through, and little else', async ({world}) => {
  writeSampleProject(world)
  const cases = [
    [['cd src && npm test 2>&1 | tail'], ['Bash(npm test)'], ['npm publish']],
    [['git add -A && git commit -m "Fix it"'], ['Bash(git add -A)', 'Bash(git commit -m:*)'], ['git push']],
    [['node -e "go(1, 2)"'], ['Bash(node -e "go(1, 2)")'], ['node -e other']],
    [['pytest tests/*'], ['Bash(pytest tests/\\*)'], ['pytest tests/a']],
    [['src/[id].js', 'write_file'], ['Edit(./src/\\[id\\].js)'], ['src/i.js', 'write_file']],
    [['~/notes.md', 'read_file'], ['Read(~/notes.md)'], ['~/other.md', 'read_file']],
    [
      ['https://Docs.Example.test/a', 'web_fetch'],
      ['WebFetch(domain:docs.example.test)'],
      ['https://example.test', 'web_fetch'],
    ],
  ]
  for (const [asked, allow, other] of cases) {
    expect.soft((await judgeIn(world)(...asked)).suggestions).toEqual(allow)
    await expectVerdicts(judgeIn(world, {permissions: {allow}}), {allow: [asked], ask: [other]})
  }
  for (const line of ['make && rm x', 'cat .env', 'ls "']) expect((await judgeIn(world)(line)).suggestions).toEqual([])
})

test('the usual ways to ask for a version, filter text or look at git need no question', async ({world}) => {
  writeSampleProject(world)
  await expectVerdicts(judgeIn(world), {
    allow: [
      ...['npm -v', 'python3 -V', 'go version', 'java -version', 'date -Iseconds', 'fd -e js', 'zgrep x a.gz'],
      ...['grep -rn x . --exclude=.env', 'git symbolic-ref --short HEAD', "git branch -l 'f*'", 'git submodule'],
      ...["sed 's/[^/]*$//' src/a.js", `awk '{print $1 " | " $2 " -> "}' src/a.js`, "awk '/system/' src/a.js"],
    ],
    ask: [
      ...['python -v', 'make version', 'date -s now', 'fd -x make', 'fd . /etc', 'git symbolic-ref HEAD refs/heads/x'],
      ...[`awk '{print "a" | "sh"}'`, `awk '/"/ {print > 1} /"/'`, `awk '{system ("x")}'`, 'git branch -l -D x'],
    ],
  })
})

test('a deny rule holds through launchers, formatters and exports', async ({world}) => {
  writeSampleProject(world)
  world.initGit()
  const deny = ['Bash(pip install:*)', 'Bash(npm publish --tag *)', 'Read(./secrets/**)', 'Edit(src/**)']
  const judge = judgeIn(world, {permissions: {deny}, mode: 'autopilot'})
  const diffs = ['git diff HEAD', 'git diff --cached']
  await expectVerdicts(judge, {
    deny: [
      ...['pip3 install x', 'python3 -m pip install x', 'direnv exec . pip install x', 'mise x -- pip install x'],
      ...['npx cross-env A=1 npm publish --tag a', 'corepack npm --tag a publish', 'npx prettier -w src/a.js'],
      ...['git archive HEAD', 'git stash show -p', 'git format-patch -1', 'echo secrets/*', 'tree -L 2', 'fd x'],
    ],
    ask: ['git ls-files | xargs sed -i s/a/b/', 'rm $(git ls-files)', 'cat ~/.cc/checkpoints/a'],
    allow: [...diffs, 'git archive HEAD src', "git show HEAD -- ':!secrets'", 'tree -L 1', 'echo *', 'pip3 list'],
  })
  world.write('secrets/k.txt', 'changed')
  world.git('add', '-A')
  await expectVerdicts(judge, {deny: diffs})
  await expectVerdicts(judgeIn(world, {permissions: {allow: ['Bash(python -m pytest:*)']}}), {
    allow: ['python -m pytest -x'],
  })
  await expectVerdicts(judgeIn(world, {mode: 'trusted'}), {ask: ['python -m twine upload x', './gradlew publish']})
})

test.for([
  ['{"permissions": {"deny": ["Bash(make)"],\n"deny": []}}', 2, ':2: "deny" is set twice'],
  ['{"permissions": {"deny": ["Bash(make)"]},\n"permissions": {}}', 2, ':2: "permissions" is set twice'],
  ['{\n"deny": ["Bash(make)"]}', 2, ':2: "deny" is not a setting'],
  ['{\n"PreToolUse": [{"command": "guard"}]}', 0, ':2: "PreToolUse" is not a setting'],
])('a restriction is never lost without a word: %s', async ([text, code, message], {world}) => {
  world.write('~/.claude/settings.json', text)
  const run = await world.cc(['agent', '-p', 'Go.', ...world.fake([{text: 'Done.'}])])
  expect(run).toMatchObject({code, stderr: expect.stringContaining(message)})
})

test('a rule on a URL holds however its path is escaped', async ({world}) => {
  const permissions = {deny: ['WebFetch(https://example.test/admin/*)', 'WebFetch(https://example.test/文档/*)']}
  const fetching = (...paths) => paths.map((path) => [`https://example.test/${path}`, 'web_fetch'])
  await expectVerdicts(judgeIn(world, {permissions, mode: 'autopilot'}), {
    deny: fetching('%61dmin/x', '文档/x'),
    allow: fetching('docs/%ff%'),
  })
})
