# Spreads tasks.jsonl over four machines, and opens one pull request with the work that passes.
# Replace OWNER/cc with where you keep cc.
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
          ~/.local/bin/cc-agent batch tasks.jsonl --shard "$SHARD" --jobs 2 --patches "$RUNNER_TEMP/out"
          --setup "npm ci" --verify "npm test" --trust --permission-mode workspace
          --task-timeout 20m --task-budget-usd 1 --max-budget-usd 5
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/out

  # This job runs the model's code, so it has no key and may not write to the repository.
  merge:
    needs: batch
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm install -g --prefix ~/.local --install-links github:OWNER/cc && npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - name: Keep the patches that apply and pass
        # Exit code 1 means that a patch was rejected, which the report says. With nothing merged, the bundle fails.
        run: |
          mkdir "$RUNNER_TEMP/merged"
          ~/.local/bin/cc-agent batch merge "$RUNNER_TEMP/shards" --verify "npm test" > "$RUNNER_TEMP/merged/report.txt" || [ $? = 1 ]
          cat "$RUNNER_TEMP/merged/report.txt"
          git bundle create "$RUNNER_TEMP/merged/commits.bundle" "$GITHUB_SHA..HEAD"
      - uses: actions/upload-artifact@v4
        with:
          name: merged
          path: ${{ runner.temp }}/merged

  pull-request:
    needs: merge
    if: ${{ !cancelled() && needs.merge.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v4
        with:
          name: merged
          path: ${{ runner.temp }}/merged
      - name: Open the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: cc-batch-${{ github.run_id }}
        # The report is indented, so that the model's words stay text.
        run: |
          git fetch "$RUNNER_TEMP/merged/commits.bundle" "HEAD:refs/heads/$BRANCH"
          git push origin "$BRANCH"
          sed 's/^/    /' "$RUNNER_TEMP/merged/report.txt" |
            gh pr create --base "$GITHUB_REF_NAME" --head "$BRANCH" --title "Apply the tasks of tasks.jsonl" --body-file -
