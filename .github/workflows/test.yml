name: Test

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          # The last is the default.
          python-version: |
            3.13
            3.11
          cache: pip
      # The browser tests use the Chrome and Firefox that come with the runner.
      - run: make test-all COLAB_PYTHON=python3.13
