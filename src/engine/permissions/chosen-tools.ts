import type {Gate} from '../../core/permissions.js'
import type {ToolIndex} from '../../core/tool-index.js'

/** `--tools`: has the gate offer, of the registered tools, only those named. */
export function offerOnly(gate: Gate, names: readonly string[], tools: ToolIndex): void {
  const offers = gate.offers.bind(gate)
  gate.offers = (tool, ...rest) =>
    (!tools.get(tool) || names.some((name) => tools.names(name, tool))) && offers(tool, ...rest)
}
