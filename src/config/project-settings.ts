// The settings that a Project reads itself.
import {defineSetting, TEXT_LIST} from '../core/setting.js'

export const ENV = defineSetting({
  key: 'env',
  section: 'General',
  schema: {type: 'object', additionalProperties: {type: ['string', 'number', 'boolean']}},
  readerChecks: true,
  merge: 'each',
  description: "Variables for commands, hooks and providers. A project's file cannot set one that begins with `CC_`",
})

export const ADDITIONAL_DIRECTORIES = defineSetting({
  key: 'permissions.additionalDirectories',
  section: 'Permissions, hooks and the sandbox',
  schema: TEXT_LIST,
  default: [],
  merge: 'list',
  description: 'More working folders, as with `--add-dir`',
})
