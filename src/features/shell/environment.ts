import type {Env} from '../../core/host.js'

const PROVIDER_KEY =
  /^(CC|ANTHROPIC|OPENAI|OLLAMA|DEEPSEEK|DASHSCOPE|MISTRAL|GEMINI|GOOGLE|VOLCENGINE|ARK|BOCHA|BRAVE(_SEARCH)?|QIANFAN|TAVILY)_API_KEY$|^(ANTHROPIC_(AUTH_TOKEN|CUSTOM_HEADERS)|OPENAI_(ADMIN_KEY|CUSTOM_HEADERS)|CLAUDE_CODE_OAUTH_TOKEN|CHAINLESSCHAIN_(IDE|PDH)_TOKEN)$/

/** Nobody is there to page, edit or type a password. */
const UNATTENDED = {TERM: 'dumb', PAGER: 'cat', GIT_PAGER: 'cat', GIT_EDITOR: 'true', GIT_TERMINAL_PROMPT: '0'}

/** What a command of the model's gets: the user's variables, without the keys that `cc` itself spends. */
export function commandEnvironment(env: Env, cwd: string, moreKeys: readonly string[] = []): Env {
  const kept = Object.entries(env).filter(([name]) => !PROVIDER_KEY.test(name) && !moreKeys.includes(name))
  return {...Object.fromEntries(kept), ...UNATTENDED, PWD: cwd}
}
