name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  executable:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build needs a glibc at least as new as the builder's, so that one is old.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install CPU-only torch
        if: runner.os == 'Linux'
        run: pip install "torch>=2.9,<2.14" --index-url https://download.pytorch.org/whl/cpu
      - name: Install gridplay
        run: pip install -e ".[package]"
      - name: Build and zip
        run: pyinstaller --noconfirm build.spec -- --zip
      - name: Self-test
        run: dist/gridplay/gridplay self-test
      - uses: actions/upload-artifact@v4
        with:
          name: gridplay-${{ runner.os }}
          path: dist/gridplay-*.zip
          compression-level: 0
          if-no-files-found: error
