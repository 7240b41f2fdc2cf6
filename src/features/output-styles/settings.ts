import {defineSetting, TEXT} from '../../core/setting.js'

export const STARTING_STYLE = defineSetting({
  key: 'outputStyle',
  section: 'The conversation',
  schema: TEXT,
  trust: 'harmless',
  description: 'The [output style](slash-commands.md#output-styles) of a new conversation',
})
