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
          # The head itself, so that the lines are numbered as in the pull request.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/cc@v0
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GH_TOKEN: ${{ github.token }}
        with:
          prompt: /review --base ${{ github.event.pull_request.base.sha }} --post --fail-on high
          input: ${{ github.event.pull_request.body }}
          permission-mode: plan
          fail-on-denial: false
          max-budget-usd: 2
          timeout: 15m
