name: Wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        platform:
          - { os: ubuntu-24.04, target: x86_64 }
          - { os: ubuntu-24.04-arm, target: aarch64 }
          - { os: macos-15, target: universal2-apple-darwin }
          - { os: windows-2025, target: x64 }
        # The first wheel serves every Python with a GIL. Each free-threaded one needs its own.
        python: ["3.11", "3.14t"]
    runs-on: ${{ matrix.platform.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.platform.target }}
          manylinux: auto
          # On Linux the build runs in a container, which has Pythons of its own.
          args: >-
            --release --out dist
            --interpreter ${{ runner.os == 'Linux' && format('python{0}', matrix.python) || 'python' }}
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.platform.os }}-${{ matrix.python }}
          path: dist
      - name: Test the Rust
        if: matrix.python == '3.11'
        run: cargo test --locked --package dicecore
      - name: Test the wheel
        if: matrix.python == '3.11'
        run: |
          python -m pip install "$(echo dist/*.whl)[test]"
          python -m pytest --numprocesses auto -ra
      # Without dask, which is slow to reach a new Python and which an example in the manual needs.
      - name: Test the free-threaded wheel
        if: matrix.python != '3.11'
        run: |
          python -m pip install "$(echo dist/*.whl)[gym,plot]" hypothesis pexpect pytest pytest-xdist
          python -m pytest --numprocesses auto -ra --ignore tests/test_manual.py

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist
