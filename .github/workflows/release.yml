# For a tag such as v0.3.0: tests on each system, then keeps its wheel and archive as artifacts.
name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  packages:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, checks: .ci/run }
          - { os: macos-latest, checks: cargo test --locked }
          - { os: windows-latest, checks: cargo test --locked }
    runs-on: ${{ matrix.os }}
    steps:
      - name: Keep line ends as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v6
        with:
          python-version: '3.11'
      - name: Install the oldest Rust that is supported
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --no-self-update --profile minimal --component clippy,rustfmt
          rustup default "$version"
      - run: ${{ matrix.checks }}
      - run: .ci/release
      - uses: actions/upload-artifact@v7
        with:
          name: refinject-${{ runner.os }}-${{ runner.arch }}
          path: target/dist/
          if-no-files-found: error
