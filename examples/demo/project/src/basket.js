/** The price of a basket in cents, after a discount in percent. */
export function total(items, discountPercent = 0) {
  const sum = items.reduce((cents, item) => cents + item.cents, 0)
  return Math.round(sum * (1 - discountPercent / 100))
}
