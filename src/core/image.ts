/** 5 MiB once it is base64, the most that every provider takes. */
export const MAX_IMAGE_BYTES = 3_932_160

const SIGNATURES: [string, RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
]

/** By content, since providers refuse an image whose stated type is wrong. */
export function imageTypeOf(head: Buffer): string | undefined {
  const hex = head.toString('hex', 0, 12)
  return SIGNATURES.find(([, signature]) => signature.test(hex))?.[0]
}
