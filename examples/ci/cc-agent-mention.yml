# Answers "@cc …" in an issue or pull request. Replace OWNER/cc@v0 with where you keep cc.
name: cc mention
on:
  issue_comment:
    types: [created]
permissions:
  contents: read
  issues: write
  pull-requests: write

jobs:
  access:
    if: contains(github.event.comment.body, '@cc') && github.event.comment.user.type == 'User'
    runs-on: ubuntu-latest
    outputs:
      level: ${{ steps.ask.outputs.level }}
    steps:
      # A member or collaborator may still have read access only, so the API is asked.
      - id: ask
        env:
          GH_TOKEN: ${{ github.token }}
          AUTHOR: ${{ github.event.comment.user.login }}
        run: |
          level=$(gh api "repos/$GITHUB_REPOSITORY/collaborators/$AUTHOR/permission" --jq .permission)
          echo "level=$level" >> "$GITHUB_OUTPUT"

  answer:
    needs: access
    if: needs.access.outputs.level == 'write' || needs.access.outputs.level == 'admin'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.issue.pull_request && format('refs/pull/{0}/head', github.event.issue.number) || '' }}
          fetch-depth: 0
          persist-credentials: false
      - id: cc
        uses: OWNER/cc@v0
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          prompt: Answer the maintainer's comment below from this repository's code.
          input: |
            Title: ${{ github.event.issue.title }}
            Comment: ${{ github.event.comment.body }}
          # The checkout may be a fork's code, so nothing of it is run: no command, and no hook.
          permission-mode: plan
          trust: false
          max-budget-usd: 2
          timeout: 15m
      - name: Reply
        if: ${{ !cancelled() && steps.cc.outputs.result != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.issue.number }}
          ANSWER: ${{ steps.cc.outputs.result }}
        run: printf '%s' "$ANSWER" | gh issue comment "$NUMBER" --body-file -
