name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-26]
        python: ["3.13"]
        include:
          - { os: ubuntu-24.04, python: "3.15" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/install
        with:
          python: ${{ matrix.python }}
          extra: test
      - name: Install a display and a keyboard
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq -y xvfb xdotool
      - run: pytest -m "slow or not slow"

  executable:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build needs a glibc at least as new as the builder's, so that one is not the latest.
        os: [ubuntu-24.04, windows-2025, macos-26, macos-26-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/install
        with:
          python: "3.13"
          extra: package
      - name: Build and zip
        run: pyinstaller --noconfirm build.spec -- --zip
      - name: Self-test
        run: dist/${{ runner.os == 'macOS' && 'gridplay.app/Contents/MacOS' || 'gridplay' }}/gridplay self-test
      - uses: actions/upload-artifact@v7
        with:
          name: gridplay-${{ matrix.os }}
          path: dist/gridplay-*.zip
          compression-level: 0
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [tests, executable]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Attach the builds
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" gridplay-*.zip --clobber
