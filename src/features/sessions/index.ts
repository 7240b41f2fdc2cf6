import {CLEANUP_PERIOD_DAYS} from '../../config/policy.js'
import type {Feature} from '../../engine/registry.js'
import type {ReportFile} from './report/file.js'
import {searchSessionsTool} from './tools.js'

export {summarizeSession} from './catalog.js'
export type {ReportFile}

export async function openReport(path: string): Promise<ReportFile> {
  return new (await import('./report/file.js')).ReportFile(path)
}

export const sessions: Feature = {
  name: 'sessions',
  async prepare(project, warn) {
    const days = project.settings.get(CLEANUP_PERIOD_DAYS)
    if (days !== undefined) (await import('./retention.js')).expireSessions(project, days, warn)
  },
  commands: () => import('./commands.js'),
  tools: [searchSessionsTool],
}
