# Copy to .github/workflows/fairness.yml, and name the repository and commit from which you take fairjudge.
name: fairness
on: {pull_request: {}, push: {branches: [main]}}
permissions: {contents: read, security-events: write}
jobs:
  fairness:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: OWNER/fairjudge@COMMIT
