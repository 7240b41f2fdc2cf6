# Spreads tasks.jsonl over four machines, and keeps a patch for each task. Replace OWNER/cc with where you keep cc.
name: cc batch
on: workflow_dispatch
permissions:
  contents: read

jobs:
  batch:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm install -g --prefix ~/.local --install-links github:OWNER/cc
      - name: Run this shard
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # The budget is each shard's own.
        run: >-
          ~/.local/bin/cc-agent batch tasks.jsonl --shard "$SHARD" --jobs 2 --results "$RUNNER_TEMP/out/results.jsonl"
          --trust --permission-mode acceptEdits --fail-on-denial --max-budget-usd 5
      - name: Collect the patches
        if: ${{ !cancelled() }}
        run: |
          jq -r 'select(.status == "done") | .worktree.path // empty' "$RUNNER_TEMP/out/results.jsonl" |
            while read -r tree; do
              git -C "$tree" add -A
              git -C "$tree" diff --cached --binary "$GITHUB_SHA" > "$RUNNER_TEMP/out/$(basename "$tree").patch"
            done
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/out
