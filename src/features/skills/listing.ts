import {clip} from '../../core/text.js'
import type {Skill} from './catalog.js'

export const MAX_LISTING_BYTES = 4000
/** The lengths that descriptions are cut to, one after the other, until the listing fits. */
const DESCRIPTION_LENGTHS = [500, 250, 150, 100, 60, 40]

const fits = (text: string): boolean => Buffer.byteLength(text) <= MAX_LISTING_BYTES

export function describeSkills(skills: readonly Skill[], length = Number.POSITIVE_INFINITY): string {
  return skills.map(({name, description}) => `- ${name}: ${clip(description, length)}`).join('\n')
}

function namesOnly(skills: readonly Skill[]): string {
  let text = `There are ${skills.length} skills. Search them with list_skills, and load one with run_skill:`
  for (const {name} of skills) {
    if (!fits(`${text} ${name} …`)) return `${text} …`
    text += ` ${name}`
  }
  return text
}

/** What the model is told about the skills, within a budget however many there are. */
export function skillListing(skills: readonly Skill[]): string | undefined {
  if (skills.length === 0) return undefined
  const listings = DESCRIPTION_LENGTHS.map((length) => `Skills for run_skill:\n${describeSkills(skills, length)}`)
  return listings.find(fits) ?? namesOnly(skills)
}
