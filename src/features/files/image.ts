import fs from 'node:fs'
import {CcError} from '../../core/errors.js'
import {MAX_IMAGE_BYTES} from '../../core/image.js'
import type {ToolOutput} from '../../core/tool.js'

export function readImage(fd: number, name: string, mediaType: string, size: number): ToolOutput {
  if (size > MAX_IMAGE_BYTES)
    throw new CcError(`${name} is over the limit of ${MAX_IMAGE_BYTES} bytes for an image. Scale it down first.`)
  const data = fs.readFileSync(fd).toString('base64')
  return {
    text: `${name} (${mediaType}, ${size} bytes)`,
    images: [{type: 'image', mediaType, data}],
    hookResponse: {type: 'image', file: {base64: data, type: mediaType, originalSize: size}},
  }
}
