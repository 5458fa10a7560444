name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install
      - name: Install the linters that the runner lacks
        run: >-
          "$CONDA/bin/conda" create --yes --quiet --prefix "$PWD/target/ci/conda"
          --override-channels --channel conda-forge actionlint 'cargo-deny=0.19'
      - run: .ci/check

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        # .ci/check is a bash script.
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install
      - run: .ci/check tests

  page:
    runs-on: ubuntu-24.04
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install
      - run: web/test
