# The main job on each system. .ci/run is the whole gate, and needs Linux.
name: Main
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read
jobs:
  main:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [24]
        include:
          - { os: ubuntu-latest, node: 22 }
          - { os: ubuntu-latest, node: 20 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - name: Check every solution, from a fresh clone
        run: npm run check -- solutions --chapter 1-5
      - run: npm run doctor
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
