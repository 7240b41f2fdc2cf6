// Listing commands loads this file, so it holds the flags and imports the code that runs a job late.
export * from './job-flags.js'
export * from './run-flags.js'
export * from './run-options.js'
