import type {Feature} from '../../engine/registry.js'

export const plan: Feature = {
  name: 'plan',
  commands: () => import('./commands.js'),
  join: (conversation) => ({
    async afterTurn({approver, ...channel}) {
      if (!approver || conversation.mode !== 'plan') return undefined
      return (await import('./dialog.js')).askAboutPlan(conversation, {...channel, approver})
    },
  }),
}
