import type {Env, Places} from '../../../core/host.js'

export type BridgeKind = 'ide' | 'pdh'

interface Bridge {
  noun: string
  /** Lock files are in this folder of each of these homes. */
  folder: string
  homes: (keyof Places)[]
  portVariables: string[]
  tokenVariable: string
  advice: string
}

export const BRIDGES: Readonly<Record<BridgeKind, Bridge>> = {
  ide: {
    noun: 'editor',
    folder: 'ide',
    homes: ['ccHome', 'legacyHome', 'claudeHome'],
    portVariables: ['CHAINLESSCHAIN_IDE_PORT', 'CLAUDE_CODE_SSE_PORT'],
    tokenVariable: 'CHAINLESSCHAIN_IDE_TOKEN',
    advice: 'Open this folder in an editor that has the Claude Code or ChainlessChain extension.',
  },
  pdh: {
    noun: 'device bridge',
    folder: 'pdh-bridge',
    homes: ['ccHome', 'legacyHome'],
    portVariables: ['CHAINLESSCHAIN_PDH_PORT'],
    tokenVariable: 'CHAINLESSCHAIN_PDH_TOKEN',
    advice: 'Start the Android app, and run cc in its terminal.',
  },
}

export const noneRunning = (kind: BridgeKind): string => `No ${BRIDGES[kind].noun} is running. ${BRIDGES[kind].advice}`

/** Whether this terminal belongs to such an editor or app, which is when a bridge connects unasked. */
export function isBridgeTerminal(kind: BridgeKind, env: Env): boolean {
  if (BRIDGES[kind].portVariables.some((name) => env[name])) return true
  return kind === 'ide' && (env.TERM_PROGRAM === 'vscode' || /jetbrains/i.test(env.TERMINAL_EMULATOR ?? ''))
}
