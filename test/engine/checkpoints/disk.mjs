import {execFileSync} from 'node:child_process'
import fs from 'node:fs'

/** Every path under a folder with its kind, mode and bytes. Names are read as bytes, so any name compares. */
export function pictureOf(folder, {skip = ['.git']} = {}) {
  const picture = {}
  const visit = (base, prefix) => {
    for (const name of fs.readdirSync(base, 'buffer')) {
      const [file, key] = [Buffer.concat([base, Buffer.from('/'), name]), prefix + name.toString('latin1')]
      if (skip.includes(key)) continue
      const stats = fs.lstatSync(file)
      const mode = (stats.mode & 0o7777).toString(8)
      if (stats.isSymbolicLink()) picture[key] = `-> ${fs.readlinkSync(file, 'latin1')}`
      else picture[key] = stats.isFile() ? `${mode} ${fs.readFileSync(file, 'latin1')}` : `${mode}/`
      if (stats.isDirectory()) visit(file, `${key}/`)
    }
  }
  visit(Buffer.from(folder), '')
  return picture
}

export const sh = (world, script) => execFileSync('sh', ['-ec', script], {cwd: world.dir, env: world.env})

export {projectOf} from '../../support/project.mjs'

export const storeOf = (world) => `${world.ccHome}/checkpoints/${fs.readdirSync(`${world.ccHome}/checkpoints`)[0]}`

/** Runs `cc checkpoint` with --json. */
export const checkpoint = (world, ...args) => world.cc(['checkpoint', ...args, '--json'])
