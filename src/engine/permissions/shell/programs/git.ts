import {Options} from '../options.js'
import {mentions, type Profile, READ_ONLY, RUNS_CODE, UNLISTED, using, WRITES} from '../profile.js'
import {type Risk, worst} from '../step.js'
import {type Arg, isKnown, literalArg} from '../words.js'
import {ALL_TRACKED, readingGit} from './git-reading.js'
import {joined} from './interpreters.js'
import {transfer} from './writers.js'

const HARMLESS_CONFIG =
  /^(color\.|user\.(name|email)\b|advice\.|init\.defaultbranch\b|core\.(quotepath|autocrlf)\b|(commit|tag)\.gpgsign=false$|core\.pager=(cat)?$|core\.editor=true$)/i
const HARMLESS_GLOBALS =
  /^(-[CPc]|--(no-pager|no-optional-locks|literal-pathspecs|no-replace-objects|no-advice|version))$/
const PUBLISHES: Risk = {tier: 'high', why: 'changes a remote repository'}

const discards = (what: string, instead: string): Risk => ({tier: 'guarded', why: `discards ${what}`, instead})

function push(args: readonly Arg[]): Profile {
  const options = new Options(args, '-o --push-option')
  const isForced =
    options.has('-f -d --force --force-with-lease --mirror --delete --prune') ||
    options.operands.some(({text}) => /^[+:]/.test(text))
  return isForced ? discards('commits on a remote', 'Push without force') : PUBLISHES
}

function config(args: readonly Arg[]): Profile {
  const options = new Options(args, '-f --file -t --type --default')
  const words = options.operands.map(({text}) => text)
  const changes = options.has('-e --edit --add --unset --unset-all --replace-all --rename-section --remove-section')
  const asks = options.hasExactly('-l --list --get --get-all --get-regexp') || /^(get|list)$/.test(words[0] ?? '')
  const files = options.values('-f --file')
  if (!changes && (asks || (words.length === 1 && words[0]?.includes('.'))))
    return {...READ_ONLY, uses: using('read', files)}
  const isShared = options.has('--global --system')
  if (!isShared && files.length === 0 && HARMLESS_CONFIG.test(words.filter((word) => word !== 'set').join('=')))
    return WRITES
  const file = files[0] ?? literalArg(isShared ? '~/.gitconfig' : '.git/config')
  return {...WRITES, uses: using('write', [{...file, word: {text: `--file=${file.text}`}}])}
}

/** Subcommands that change something. */
function changingGit(name: string, args: readonly Arg[]): Profile {
  const options = new Options(args, '-m --message -b -B -s --source -x --exec -e --exclude')
  const [first, ...others] = options.operands
  switch (name) {
    case 'push':
    case 'send-pack':
      return push(args)
    case 'reset':
      return options.has('--hard') ? discards('uncommitted work', 'Use git stash, which can be undone') : UNLISTED
    case 'clean':
      if (options.hasExactly('-n --dry-run') && !options.has('--no-dry-run -i')) return UNLISTED
      return {
        ...discards('untracked files', 'Use delete_file for the files that you made'),
        uses: using('delete', Options.orHere(options.operands), {}),
      }
    case 'rm':
      return {
        ...WRITES,
        uses: options.hasExactly('--cached') ? [] : using('delete', options.operands, {only: 'tracked'}),
      }
    case 'mv':
      return transfer(args, 'mv')
    case 'checkout':
    case 'restore':
      return {...WRITES, uses: using('write', options.operands.slice(options.afterDashes ?? 0), {only: 'changed'})}
    case 'rebase':
      return options.has('-x --exec')
        ? {...RUNS_CODE, runs: options.values('-x --exec').map((script) => ({script}))}
        : UNLISTED
    case 'bisect':
    case 'submodule': {
      const index = args.findIndex(({text}) => text === 'run' || text === 'foreach')
      const command = new Options(args.slice(index + 1), '', {endAtOperand: true}).operands
      return index < 0 ? UNLISTED : {...RUNS_CODE, runs: [{script: joined(command)}]}
    }
    case 'subtree':
    case 'lfs':
      return first?.text === 'push' ? PUBLISHES : {...UNLISTED, uses: mentions(others)}
    case 'archive':
    case 'format-patch': {
      const paths =
        name === 'archive'
          ? new Options(args, '-o --output --format --prefix').operands.slice(1)
          : options.operands.slice(options.afterDashes ?? options.operands.length)
      const shown = paths.length > 0 ? using('read', paths, ALL_TRACKED.traversal) : [ALL_TRACKED]
      return {...(options.has('--exec') ? RUNS_CODE : UNLISTED), uses: [...mentions(args), ...shown]}
    }
    case 'credential':
      return {...UNLISTED, exposes: 'prints stored credentials'}
    default: {
      const runs =
        /^(filter-branch|difftool|mergetool|send-email|daemon|instaweb)$/.test(name) ||
        options.hasExactly('--upload-pack --receive-pack --config --template')
      const messages = new Set(options.values('-m --message').map(({word}) => word))
      return {
        ...(runs || args.some(({text}) => text.startsWith('ext::')) ? RUNS_CODE : UNLISTED),
        uses: mentions(args.filter(({word}) => !messages.has(word))),
      }
    }
  }
}

export function git(args: readonly Arg[]): Profile {
  const globals = new Options(args, '-C -c --git-dir --work-tree --namespace --config-env --attr-source', {
    endAtOperand: true,
  })
  const [subcommand, ...rest] = globals.operands
  const name = subcommand?.text ?? 'version'
  const profile = name === 'config' ? config(rest) : (readingGit(name, rest) ?? changingGit(name, rest))
  const settings = globals.values('-c')
  const isPlain =
    globals.all.every((option) => HARMLESS_GLOBALS.test(option.name)) &&
    settings.every((setting) => isKnown(setting) && HARMLESS_CONFIG.test(setting.text))
  return {
    ...profile,
    ...worst(
      profile,
      !isPlain && {tier: 'high', why: 'overrides settings of git, which can make it run other code'},
      subcommand && !isKnown(subcommand) && RUNS_CODE,
    ),
    folders: globals.values('-C --work-tree'),
    plain: globals.operands,
    hasHarmlessOptions: isPlain,
    mayBeAlias: [...settings, ...globals.values('--config-env')].some(({text}) => /^(alias|include)/i.test(text)),
  }
}
