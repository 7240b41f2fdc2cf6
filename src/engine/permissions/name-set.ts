/** A set of names, written with white space between them. */
export const nameSet = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/))
