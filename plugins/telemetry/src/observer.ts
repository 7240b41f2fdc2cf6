import {resourceFromAttributes} from '@opentelemetry/resources'
import type {Activity, Observer, PluginContext} from 'cc-agent/plugin'
import {Exporter} from './exporter.js'
import {spanOf} from './spans.js'
import {configurationOf} from './variables.js'

function start(cc: PluginContext): ((activity: Activity) => void) | undefined {
  try {
    const configuration = configurationOf(cc.env)
    if (!configuration) return undefined
    const exporter = new Exporter(configuration.destination, cc.warn)
    const resource = resourceFromAttributes(configuration.resource)
    cc.onClose(() => exporter.close())
    return (activity) => exporter.add(spanOf(activity, configuration, resource))
  } catch (error) {
    cc.warn(`No spans are exported. ${(error as Error).message}`)
    return undefined
  }
}

const observer: Observer = (activity, cc) => cc.use('export', () => start(cc))?.(activity)

export default observer
