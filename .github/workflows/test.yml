name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - run: .ci/run

  # What a student types, without make: first with the labs' small install, then the whole book.
  student:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, macos-15-intel, windows-latest]
    defaults:
      run:
        shell: bash
    env:
      BIN: ${{ matrix.system == 'windows-latest' && '.venv/Scripts' || '.venv/bin' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install and run the labs
        run: |
          python -m venv .venv
          "$BIN/python" -m pip install -c constraints.txt -e ".[workbook]"
          "$BIN/python" -m tools lab --version
          "$BIN/jupyter-execute" workbook/*.ipynb
      - name: Build the book
        if: matrix.system != 'macos-15-intel' # It has no numba, and the lessons need it.
        run: |
          "$BIN/python" -m pip install -r requirements.txt
          "$BIN/jupyter-book" build .

  pins:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx install uv==0.14.0
      - run: .ci/pins && git diff --exit-code constraints.txt
