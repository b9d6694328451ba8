name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      matrix:
        architecture: [x86_64, aarch64]
    env:
      ARCHITECTURE: ${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: |
          rustup toolchain install 1.95 --profile minimal --target "$ARCHITECTURE-unknown-linux-gnu"
          rustup default 1.95
      - run: scripts/release "$ARCHITECTURE"
      - name: Check that the tag names this version
        run: test -e "target/dist/holdfast-${GITHUB_REF_NAME#v}-$ARCHITECTURE-linux.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.architecture }}
          path: target/dist/*.tar.gz*

  cdk:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci && npm run build && npm run package && mv dist/js/* dist/python/*.whl dist
        working-directory: cdk
      - name: Check that the tag names this version
        run: test -e "cdk/dist/holdfast_cdk-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - uses: actions/upload-artifact@v4
        with:
          name: cdk
          path: cdk/dist/holdfast*

  publish:
    needs: [check, build, cdk]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./holdfast*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
