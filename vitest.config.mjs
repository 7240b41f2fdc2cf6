import {defineConfig} from 'vitest/config'

const project = (name, include, testTimeout, exclude = []) => ({
  test: {name, include, exclude, testTimeout, hookTimeout: testTimeout},
})

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      project('unit', ['test/**/*.test.mjs'], 90_000, [
        'test/real-servers/**',
        'test/language-servers/**',
        'test/install/**',
      ]),
      project('servers', ['test/real-servers/*.test.mjs'], 120_000),
      project('language-servers', ['test/language-servers/*.test.mjs'], 120_000),
      project('install', ['test/install/*.test.mjs'], 900_000),
    ],
  },
})
