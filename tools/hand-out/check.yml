# Checks your work on each push. The report is on the run's summary page.
name: Check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check
        shell: bash
        run: npm run --silent check -- --chapter begun --junit junit.xml | tee "$RUNNER_TEMP/report.txt"
      - name: Show the report
        if: ${{ !cancelled() }}
        run: sed 's/^/    /' "$RUNNER_TEMP/report.txt" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: junit
          path: junit.xml
