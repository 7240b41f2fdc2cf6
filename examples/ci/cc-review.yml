# Reviews each pull request. Replace OWNER/cc@v0 with where you keep cc.
name: cc review
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: cc-review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    # A fork's run gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: cc
        uses: OWNER/cc@v0
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          prompt: >-
            Review `git diff ${{ github.event.pull_request.base.sha }}...HEAD`. Report only real faults,
            each with its file and line. The pull request's description follows.
          input: ${{ github.event.pull_request.body }}
          permission-mode: plan
          max-budget-usd: 2
          timeout: 15m
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          REVIEW: ${{ steps.cc.outputs.result }}
        run: printf '%s' "$REVIEW" | gh pr comment "$NUMBER" --body-file -
