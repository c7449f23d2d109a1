name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      AGENT_GREP_EDITOR: desktop
    steps:
      - name: Keep line ends as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - name: Test under a virtual display
        if: runner.os == 'Linux'
        # Ubuntu withholds the user namespaces that the sandbox test's bubblewrap needs.
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24' npm test
      - name: Test
        if: runner.os != 'Linux'
        run: npm test

  # On Linux, since a package made on Windows loses ripgrep's executable bit.
  package:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run package:all
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: '*.vsix'
          if-no-files-found: error
