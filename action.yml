name: cc
description: Give the cc coding agent one job, within the permissions and budget that you set
branding: { icon: terminal, color: gray-dark }

inputs:
  prompt:
    description: What to do, or a /command. Write it yourself; text from an event belongs in "input".
    required: true
  input:
    description: Text for the agent to read, such as a comment. It goes in through stdin and is never a command.
  provider:
    description: anthropic, openai, ollama, deepseek, dashscope, mistral, gemini or volcengine. Give its key in "env".
  model:
    description: The model; each provider has a default.
  permission-mode:
    description: plan, default, acceptEdits, workspace or bypassPermissions.
  verify:
    description: A command that must pass, such as "npm test".
  max-turns:
    description: The most model replies.
  max-budget-usd:
    description: The most to spend.
  timeout:
    description: The longest time, such as 20m.
  fail-on-denial:
    description: Fail if any tool call was denied.
    default: "true"
  trust:
    description: Use the hooks and allow rules in .claude/. With "false" the run is in safe mode, without them.
    default: "true"
  base-ref:
    description: The branch or commit that .claude/ is taken from. The default is the base or default branch.
  args:
    description: More arguments for "cc agent", one a line. No shell reads them.
  report:
    description: Upload a page with the outcome, diff, calls and cost, as an artifact. It holds what the tools read.
    default: "true"
  cache:
    description: Keep the build of cc in the repository's Actions cache. With "false" every job builds it anew.
    default: "true"
  working-directory:
    description: Where the agent works.
    default: .

outputs:
  result:
    description: The answer, or what went wrong.
    value: ${{ steps.cc.outputs.result }}
  subtype:
    description: '"success", or the kind of failure.'
    value: ${{ steps.cc.outputs.subtype }}
  cost-usd:
    description: What the run cost; empty if a model has no price.
    value: ${{ steps.cc.outputs.cost-usd }}
  changed-files:
    description: A JSON list of the files that the run changed.
    value: ${{ steps.cc.outputs.changed-files }}
  denials:
    description: How many tool calls were denied.
    value: ${{ steps.cc.outputs.denials }}
  session-id:
    description: The session's id.
    value: ${{ steps.cc.outputs.session-id }}
  result-file:
    description: A file that holds the whole JSON result.
    value: ${{ steps.cc.outputs.result-file }}
  report-file:
    description: The page about the run; empty if there is none.
    value: ${{ steps.cc.outputs.report-file }}
  report-artifact:
    description: The name of the artifact that holds it.
    value: ${{ steps.cc.outputs.report-artifact }}

runs:
  using: composite
  steps:
    - name: Name the build
      id: build
      if: inputs.cache == 'true'
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/cache.mjs"
    - name: Restore the build
      id: restored
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ steps.build.outputs.paths }}
    - name: Build cc
      if: steps.restored.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --no-audit --no-fund
        npm prune --omit=dev --no-save --ignore-scripts --no-audit --no-fund
    # Before the agent runs, so that nothing which it changes is saved.
    - name: Save the build
      if: inputs.cache == 'true' && steps.restored.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ steps.build.outputs.paths }}
    - name: Run cc
      id: cc
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CC_ACTION_INPUTS: ${{ toJSON(inputs) }}
      run: exec node "$GITHUB_ACTION_PATH/action/run.mjs"
    - name: Upload the report
      if: always() && steps.cc.outputs.report-file != ''
      uses: actions/upload-artifact@v4
      # The step above decides the job: a full artifact store does not fail it.
      continue-on-error: true
      with:
        name: ${{ steps.cc.outputs.report-artifact }}
        path: ${{ steps.cc.outputs.report-file }}
