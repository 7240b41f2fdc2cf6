# Reviews each merge request. Set ANTHROPIC_API_KEY as a masked variable, and CC_URL to where you keep cc.
cc-review:
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    - npm install -g --prefix ~/.local --install-links "git+$CC_URL"
    # Safe mode, and no --trust: the merge request's own .claude/ grants nothing and runs nothing.
    - >-
      git diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD |
      ~/.local/bin/cc-agent agent -p "Review this change. Report only real faults, each with its file and line."
      --stdin --safe-mode --permission-mode plan --fail-on-denial --max-budget-usd 2 --timeout 15m > review.md
  artifacts:
    expose_as: review
    paths: [review.md]
