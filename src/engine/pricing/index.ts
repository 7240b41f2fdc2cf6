// What the rest of the program may use of this part.
export {PRICES_DATE} from './price-table.js'
export {createPricer, type PriceList, priceList} from './pricer.js'
export {PRICING} from './settings.js'
export {costAt, type Tariff} from './tariff.js'
export {RATE_NAMES, userPrices} from './user-prices.js'
