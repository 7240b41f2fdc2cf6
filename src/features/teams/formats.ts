export interface Format {
  /** Each member's name and brief. */
  team: Record<string, string>
  /** The brief for a second round, in which each member answers the others. */
  rebuttal?: string
  merge: string
}

export const COWORK_FORMATS = {
  debate: {
    team: {
      advocate: 'Make the strongest honest case for it.',
      opponent: 'Make the strongest honest case against it: faults, security, cost.',
      maintainer: 'Judge it as the person who must test, run and change it for years.',
    },
    rebuttal:
      'Now give your rebuttal: answer the strongest points of the others, check their claims against the repository, and concede what is right.',
    merge: 'Say where they agree, settle each disagreement on the evidence, and end with one verdict.',
  },
  compare: {
    team: {
      minimal: 'Design the smallest change that does the job, and say what it gives up.',
      robust: 'Design the solution that best survives failure and growth, and say what it costs.',
      unconventional: 'Design a solution that removes the problem or reuses something that exists, and name its risks.',
    },
    merge: 'Compare the solutions in a table (effort, risk, upkeep), then recommend one.',
  },
  graph: {
    team: {
      structure: 'List the modules and types involved and what depends on what, as "A -> B: relation" lines.',
      flow: 'Trace calls and data from each entry point, as "A -> B: what passes" lines.',
      boundaries: 'List the stores, services, settings and tests that it touches, as "A -> B: relation" lines.',
    },
    merge: 'Merge their relations into one Mermaid graph without duplicates, then name its hubs and cycles.',
  },
  decision: {
    team: {
      options: 'Lay out the real options, doing nothing included, with what each gains.',
      constraints: 'Find what in this repository constrains the choice, and what each option would have to change.',
      risks: 'For each likely option, find how it would fail and how hard it would be to reverse.',
    },
    merge: 'Write one decision record: context, options, decision, consequences.',
  },
} satisfies Record<string, Format>

export const FORMAT_NAMES = Object.keys(COWORK_FORMATS) as (keyof typeof COWORK_FORMATS)[]
