import {Args} from '@oclif/core'

export const sessionIdArg = {
  id: Args.string({description: 'The session; the start of its id is enough', required: true, ignoreStdin: true}),
}
