// Cached code cannot call import() on Node 20, so the bundles borrow this one for plugins and unbundled packages.
module.exports = (specifier) => import(specifier)
