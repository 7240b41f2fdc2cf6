import fs from 'node:fs'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {projectOf} from './disk.mjs'

/** Every file under the checkpoints' folder. */
export function storedFiles(world) {
  const folder = `${world.ccHome}/checkpoints`
  const all = fs.readdirSync(folder, {recursive: true}).map((name) => `${folder}/${name}`)
  return all.filter((file) => fs.statSync(file).isFile())
}

export const ownPacks = (world) => storedFiles(world).filter((file) => /\/packs\/.*\.pack$/.test(file))

/** The bytes that the store takes beyond what it shares with git. */
export function storeBytes(world) {
  const own = storedFiles(world).map((file) => fs.statSync(file))
  return own.reduce((sum, {nlink, size}) => sum + (nlink === 1 ? size : 0), 0)
}

export const isStored = (world, text) => ownPacks(world).some((file) => fs.readFileSync(file).includes(text))

/** Changes one byte of the stored copy that holds `text`. */
export function rot(world, text) {
  const file = ownPacks(world).find((pack) => fs.readFileSync(pack).includes(text))
  const bytes = fs.readFileSync(file)
  bytes[bytes.indexOf(text)] ^= 1
  fs.writeFileSync(file, bytes)
}

/** Takes a checkpoint as a new process would. */
export async function save(world, {kind = 'manual', label = '', cwd = world.dir} = {}) {
  const store = new Store(projectOf(world, {cwd}))
  const checkpoint = await store.locked(async () => store.record(await store.scan(), {kind, label}))
  return {store, checkpoint}
}
