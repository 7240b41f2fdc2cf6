/** A version 4 UUID for naming things, never for secrets. Loading node:crypto would slow every start. */
export function newId(): string {
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (place) =>
    (place === 'y' ? 8 + Math.floor(Math.random() * 4) : Math.floor(Math.random() * 16)).toString(16),
  )
}

/** Only in small letters. */
export const isUuid = (text: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(text)

/** For what need only be unique within a session, such as an entry or a call. */
export const shortId = (): string => newId().slice(-12)
