# When the workflow named CI fails on the default branch, proposes a fix. Replace OWNER/cc@v0 with where you keep cc.
name: cc fix
on:
  workflow_run:
    workflows: [CI]
    types: [completed]
permissions:
  contents: write
  pull-requests: write

jobs:
  fix:
    if: >-
      github.event.workflow_run.conclusion == 'failure' && github.event.workflow_run.event == 'push' &&
      github.event.workflow_run.head_branch == github.event.repository.default_branch
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm ci
      - id: cc
        uses: OWNER/cc@v0
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          prompt: "`npm test` fails. Find the cause and fix it, without weakening any test. Do not commit."
          permission-mode: workspace
          verify: npm test
          max-budget-usd: 5
          timeout: 30m
          args: --rollback-on-failure
      - name: Open a pull request
        if: steps.cc.outputs.changed-files != '[]'
        env:
          GH_TOKEN: ${{ github.token }}
          SUMMARY: ${{ steps.cc.outputs.result }}
        run: |
          git switch -c "cc/fix-$GITHUB_RUN_ID"
          git add -A
          git -c core.hooksPath=/dev/null -c user.name=cc -c user.email=cc@users.noreply.github.com commit -m 'Fix the build'
          gh auth setup-git
          git push --no-verify -u origin HEAD
          printf '%s' "$SUMMARY" | gh pr create --title 'Fix the build' --body-file -
