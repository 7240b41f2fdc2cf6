import {UsageError} from '../../core/errors.js'
import {type Env, isSwitchOn} from '../../core/host.js'

/** Claude Code's variables that send its requests to a cloud. The last two have no provider here, so they stop a run. */
const CLOUDS = ['BEDROCK', 'VERTEX', 'FOUNDRY', 'MANTLE', 'ANTHROPIC_AWS']

export interface CloudSwitch {
  provider: string
  variable: string
}

/** Any value but a plain "off" counts, since to overlook one would send the prompt elsewhere. */
export function cloudSwitchesIn(env: Env): CloudSwitch[] {
  return CLOUDS.map((cloud) => ({provider: cloud.toLowerCase(), variable: `CLAUDE_CODE_USE_${cloud}`})).filter(
    ({variable}) => env[variable]?.trim() && isSwitchOn(env[variable], true),
  )
}

export function cloudSwitchIn(env: Env): CloudSwitch | undefined {
  const [on, other] = cloudSwitchesIn(env)
  if (on && other) throw new UsageError(`${on.variable} and ${other.variable} are both set. Unset one of them.`)
  return on
}

/** The cloud that these variables reach through a gateway, which signs in to it and wants a key of its own. */
export function gatewayCloudIn(env: Env): string | undefined {
  return cloudSwitchesIn(env).find(({provider}) =>
    isSwitchOn(env[`CLAUDE_CODE_SKIP_${provider.toUpperCase()}_AUTH`], false),
  )?.provider
}
