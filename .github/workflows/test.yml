name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0  # some tests run the last release
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: make test
      - run: .venv/bin/pytest -m 'end_to_end or wheel' --numprocesses 2 --dist loadfile
