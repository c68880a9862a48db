# Builds a release when a tag such as v0.2.0 is pushed, and leaves it as a draft.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, flags: --zig --sdist }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, flags: --zig }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: rustup toolchain install 1.95 --profile minimal --target ${{ matrix.target }} && rustup default 1.95
      - run: python -m pip install build 'maturin[zig]>=1.9,<2'
      - run: python packaging/release.py ${{ matrix.flags }} ${{ matrix.target }}
      - name: Try the wheel
        run: |
          python -m pip install dist/banqi-*.whl ./clients/python
          test "$(python -m banqi --version)" = "banqi ${GITHUB_REF_NAME#v}"
          python -m banqi run examples/olympiad.toml
          cd python/tests && python -m unittest test_rules test_learning
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            dist/*
            !dist/SHA256SUMS

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Write the checksums of all the files
        run: python3 packaging/release.py
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
